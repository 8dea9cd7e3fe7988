#pragma once

#include "model/tensors/tensor_access.h"

namespace trialview {

/// A window into the last two axes of a tensor.
struct TensorSlice {
    std::uint64_t firstRow = 0, firstColumn = 0;
    std::size_t rows = 0, columns = 0;
    DType dtype = DType::Unknown;
    std::string bytes;                 ///< As saved; empty for a difference and for text.
    std::vector<double> values;        ///< Row by row.
    std::vector<std::string> strings;  ///< Of a tensor of text.

    std::string textAt(std::size_t row, std::size_t column) const;
};

/// How many rows and columns of a tensor of this shape are held at once. A vector is one column.
std::pair<std::size_t, std::size_t> sliceSizeOf(const Shape& shape);

/// `position` has an index for each axis; for the last two, that is where the window begins.
Result<TensorSlice> sliceOf(const TensorRecord& record, const Shape& position);

/// Of `record` minus `other`.
Result<TensorSlice> differenceSlice(const TensorRecord& record, const TensorRecord& other, const Shape& position);
Result<Statistics> differenceStatistics(const TensorRecord& record, const TensorRecord& other,
                                        const std::stop_token& stop = {});

}  // namespace trialview
