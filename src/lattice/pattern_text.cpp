#include "lattice/pattern_text.h"

#include <algorithm>
#include <string_view>

#include "lattice/errors.h"

namespace seqsift::lattice {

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

const std::string& IntentWriter::pattern_text(Index pattern) {
  constexpr std::ptrdiff_t kShortestCountedRun = 3;
  constexpr std::string_view kThen = " > ";
  std::string& text = patterns_[pattern];
  if (!text.empty()) return text;
  const Indices elements = intents_.patterns[pattern];
  if (brief_bytes_ == 0) {
    std::size_t size = 0;
    for (const Index element : elements) size += elements_[element].size() + kThen.size();
    text.reserve(size);
    prefer_huge_pages(text.data(), size);
  }
  for (const Index* at = elements.begin(); at != elements.end(); ++at) {
    if (at != elements.begin()) text += kThen;
    if (brief_bytes_ > 0 && text.size() > brief_bytes_) return text += "...";
    text += elements_[*at];
    if (brief_bytes_ == 0) continue;
    const auto is_other = [&](Index element) { return element != *at; };
    const std::ptrdiff_t run = std::find_if(at, elements.end(), is_other) - at;
    if (run < kShortestCountedRun) continue;
    text.append(" (x").append(std::to_string(run)).append(")");
    at += run - 1;
  }
  return text;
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
