#include "lattice/pattern_text.h"

#include <algorithm>
#include <string_view>

#include "lattice/errors.h"

namespace seqsift::lattice {
namespace {

constexpr std::string_view kThen = " > ";

}  // namespace

IntentWriter::IntentWriter(const Intents& intents, const Alphabet& alphabet, const TextStyle& style)
    : intents_(intents), brief_bytes_(style.brief_bytes), patterns_(intents.patterns.size()) {
  require_intact(style.labels.size() == alphabet.feature_count());
  for (Index element = 0; element < intents.elements.size(); ++element) {
    const std::vector<Index> features = alphabet.most_specific(intents.elements[element]);
    std::string text = style.labels[features[0]];
    for (std::size_t at = 1; at < features.size(); ++at) {
      text.append(", ").append(style.labels[features[at]]);
    }
    elements_.push_back(style.always_braces || features.size() > 1 ? "{" + text + "}" : text);
  }
}

std::string IntentWriter::full_text(Indices elements) const {
  std::size_t size = 0;
  for (const Index element : elements) size += elements_[element].size() + kThen.size();
  std::string text;
  text.reserve(size);
  prefer_huge_pages(text.data(), size);
  text.resize(size);
  char* end = text.data();
  for (const Index element : elements) {
    end = std::copy(elements_[element].begin(), elements_[element].end(), end);
    end = std::copy(kThen.begin(), kThen.end(), end);
  }
  text.resize(size - std::min(size, kThen.size()));
  return text;
}

std::string IntentWriter::brief_text(Indices elements) const {
  constexpr std::ptrdiff_t kShortestCountedRun = 3;
  std::string text;
  for (const Index* at = elements.begin(); at != elements.end(); ++at) {
    if (at != elements.begin()) text += kThen;
    if (text.size() > brief_bytes_) return text + "...";
    text += elements_[*at];
    const auto is_other = [&](Index element) { return element != *at; };
    const std::ptrdiff_t run = std::find_if(at, elements.end(), is_other) - at;
    if (run < kShortestCountedRun) continue;
    text.append(" (x").append(std::to_string(run)).append(")");
    at += run - 1;
  }
  return text;
}

const std::string& IntentWriter::pattern_text(Index pattern) {
  std::string& text = patterns_[pattern];
  const Indices elements = intents_.patterns[pattern];
  if (text.empty()) text = brief_bytes_ > 0 ? brief_text(elements) : full_text(elements);
  return text;
}

std::size_t IntentWriter::total_size() {
  std::size_t size = 0;
  for (const Index pattern : intents_.patterns_of.values) {
    size += pattern_text(pattern).size() + kThen.size();
  }
  return size;
}

const std::string& IntentWriter::write(Index intent) {
  const Indices patterns = intents_.patterns_of[intent];
  if (patterns.size() == 1) return pattern_text(patterns[0]);
  text_.clear();
  for (const Index pattern : patterns) {
    if (!text_.empty()) text_ += " | ";
    if (brief_bytes_ > 0 && text_.size() > brief_bytes_) return text_ += "...";
    text_ += pattern_text(pattern);
  }
  return text_;
}

}  // namespace seqsift::lattice
