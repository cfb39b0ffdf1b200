#include "lattice/table.h"

namespace seqsift::lattice {

BitRows::BitRows(const std::vector<TableRow>& rows, std::vector<Index>& bit_of) {
  bit_of.resize(rows.size());
  rows_.reserve(rows.size());
  for (const bool heavy : {true, false}) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if ((rows[row].weight > 1) != heavy) continue;
      bit_of[row] = static_cast<Index>(rows_.size());
      rows_.push_back(rows[row]);
    }
    if (heavy) heavy_words_ = words();
  }
}

}  // namespace seqsift::lattice
