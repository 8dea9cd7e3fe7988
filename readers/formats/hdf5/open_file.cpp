#include "readers/formats/hdf5/open_file.h"

#include "model/series/dtype.h"
#include "model/util/text.h"
#include "readers/formats/hdf5/limits.h"

namespace trialview::hdf5 {
namespace {

/// h5py writes a bool as an enum of FALSE and TRUE.
bool isBool(hid_t type) {
    return H5Tget_class(type) == H5T_ENUM && H5Tget_size(type) == 1 && H5Tget_nmembers(type) == 2 &&
           H5Tget_member_index(type, "TRUE") >= 0;
}

DType dtypeOf(hid_t type) {
    const std::size_t size = H5Tget_size(type);
    if (isBool(type)) return DType::Bool;
    // Keras 3 saves a bfloat16 as two raw bytes.
    if (H5Tget_class(type) == H5T_OPAQUE && size == 2) return DType::BFloat16;
    if (H5Tget_class(type) == H5T_FLOAT) {
        constexpr std::size_t float16Bias = 15;
        if (size == 2) return H5Tget_ebias(type) == float16Bias ? DType::Float16 : DType::BFloat16;
        return size == 4 ? DType::Float32 : DType::Float64;
    }
    if (H5Tget_class(type) != H5T_INTEGER) return DType::Unknown;
    if (H5Tget_sign(type) == H5T_SGN_NONE)
        return size == 1 ? DType::UInt8 : size == 2 ? DType::UInt16 : size <= 4 ? DType::UInt32 : DType::UInt64;
    return size == 1 ? DType::Int8 : size == 2 ? DType::Int16 : size <= 4 ? DType::Int32 : DType::Int64;
}

/// The stored type as trialview holds it: little-endian and of the dtype's size.
Handle memoryTypeFor(hid_t stored) {
    switch (dtypeOf(stored)) {
        case DType::Int8: return Handle(H5Tcopy(H5T_STD_I8LE));
        case DType::Int16: return Handle(H5Tcopy(H5T_STD_I16LE));
        case DType::Int32: return Handle(H5Tcopy(H5T_STD_I32LE));
        case DType::Int64: return Handle(H5Tcopy(H5T_STD_I64LE));
        case DType::UInt8: return Handle(H5Tcopy(H5T_STD_U8LE));
        case DType::UInt16: return Handle(H5Tcopy(H5T_STD_U16LE));
        case DType::UInt32: return Handle(H5Tcopy(H5T_STD_U32LE));
        case DType::UInt64: return Handle(H5Tcopy(H5T_STD_U64LE));
        case DType::Float32: return Handle(H5Tcopy(H5T_IEEE_F32LE));
        case DType::Float64: return Handle(H5Tcopy(H5T_IEEE_F64LE));
        default: break;
    }
    Handle copy(H5Tcopy(stored));  // The library has no 16-bit float or bool of its own.
    if (H5Tget_class(stored) == H5T_FLOAT) H5Tset_order(copy.id(), H5T_ORDER_LE);
    return copy;
}

std::optional<std::string> textOfAttribute(hid_t attribute, hid_t type) {
    if (H5Tis_variable_str(type) > 0) {
        char* text = nullptr;
        if (H5Aread(attribute, type, static_cast<void*>(&text)) < 0 || text == nullptr) return std::nullopt;
        const std::unique_ptr<char, herr_t (*)(void*)> owned(text, H5free_memory);
        return text;
    }
    std::string text(std::min<std::size_t>(H5Tget_size(type), limits::settingsBytes), '\0');
    if (text.size() != H5Tget_size(type) || H5Aread(attribute, type, text.data()) < 0) return std::nullopt;
    return text.substr(0, text.find('\0'));
}

herr_t addAttribute(hid_t owner, const char* name, const H5A_info_t* /*info*/, void* object) {
    helper::Attribute& out = *static_cast<helper::Object*>(object)->add_attributes();
    out.set_name(name);
    const Handle attribute(H5Aopen(owner, name, H5P_DEFAULT));
    const Handle type(H5Aget_type(attribute.id()));
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute.id())).id()) != 1) return 0;
    if (H5Tget_class(type.id()) == H5T_STRING) {
        if (const auto text = textOfAttribute(attribute.id(), type.id())) out.set_text(*text);
    } else if (const DType dtype = dtypeOf(type.id()); dtype != DType::Unknown) {
        std::array<char, sizeof(double)> bytes{};
        if (H5Aread(attribute.id(), memoryTypeFor(type.id()).id(), bytes.data()) < 0) return 0;
        const Number number = decodeElement(dtype, bytes.data());
        if (dtype != DType::Bool) out.set_number(parseDouble(number.text()).value_or(notANumber));
        out.set_text(dtype != DType::Bool ? number.text() : number.toDouble() != 0 ? "true" : "false");
    }
    return 0;
}

std::vector<hsize_t> extentOf(hid_t space, bool* resizable = nullptr) {
    std::vector<hsize_t> sizes(static_cast<std::size_t>(std::max(H5Sget_simple_extent_ndims(space), 0)));
    std::vector<hsize_t> largest(sizes.size());
    H5Sget_simple_extent_dims(space, sizes.data(), largest.data());
    if (resizable != nullptr) *resizable = !sizes.empty() && largest[0] != sizes[0];
    return sizes;
}

/// Why the dataset's values cannot or must not be read; empty if they can.
std::string obstacleOf(hid_t dataset, hid_t creation, std::uint64_t declaredBytes) {
    if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0)
        return "its values are in another file";
    for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
        std::array<char, 64> name{};
        unsigned flags = 0;
        std::size_t values = 0;
        const H5Z_filter_t filter = H5Pget_filter2(creation, static_cast<unsigned>(i), &flags, &values, nullptr,
                                                   name.size(), name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0)
            return fmt::format("it is packed with filter {} ({}), which is not built in; save it with gzip", filter,
                               name.data());
    }
    constexpr std::uint64_t deflateRatio = 1100;
    if (declaredBytes > limits::expansionAllowance && declaredBytes / deflateRatio > H5Dget_storage_size(dataset)) {
        return fmt::format("it declares {} bytes, far more than the file holds", declaredBytes);
    }
    return {};
}

void describeDataset(hid_t dataset, helper::Object object, const OpenFile::Found& found) {
    const Handle type(H5Dget_type(dataset));
    const Handle space(H5Dget_space(dataset));
    const Handle creation(H5Dget_create_plist(dataset));
    const bool table = H5Tget_class(type.id()) == H5T_COMPOUND;
    const DType dtype = dtypeOf(type.id());
    if ((!table && dtype == DType::Unknown) || H5Sget_simple_extent_type(space.id()) == H5S_NULL) return;

    bool resizable = false;
    for (const hsize_t size : extentOf(space.id(), &resizable)) object.add_shape(static_cast<std::int64_t>(size));
    object.set_resizable(resizable);
    const auto count = elementCount({object.shape().begin(), object.shape().end()});
    const std::string obstacle =
        count ? obstacleOf(dataset, creation.id(), *count * H5Tget_size(type.id())) : "its shape is impossible";
    if (!obstacle.empty()) {
        object.set_problem(obstacle);
        return found(std::move(object));
    }
    if (!table) {
        object.set_dtype(static_cast<int>(dtype));
        const haddr_t offset = H5Dget_offset(dataset);
        if (offset != HADDR_UNDEF && H5Dget_storage_size(dataset) > 0 &&
            H5Tequal(type.id(), memoryTypeFor(type.id()).id()) > 0)
            object.set_offset(offset);
        return found(std::move(object));
    }
    for (int i = 0; object.shape_size() == 1 && i < H5Tget_nmembers(type.id()); ++i) {
        const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(type.id(), static_cast<unsigned>(i)),
                                                            H5free_memory);
        const DType fieldType = dtypeOf(Handle(H5Tget_member_type(type.id(), static_cast<unsigned>(i))).id());
        if (!name || fieldType == DType::Unknown) continue;
        object.set_field(name.get());
        object.set_dtype(static_cast<int>(fieldType));
        found(object);
    }
}

/// Selects elements [first, first + count) in row-major order, as the fewest boxes.
bool selectElements(hid_t space, std::uint64_t first, std::uint64_t count) {
    const std::vector<hsize_t> sizes = extentOf(space);
    if (first + count > static_cast<std::uint64_t>(H5Sget_simple_extent_npoints(space))) return false;
    if (sizes.empty()) return true;
    for (H5S_seloper_t operation = H5S_SELECT_SET; count > 0; operation = H5S_SELECT_OR) {
        std::vector<hsize_t> start(sizes.size());
        std::vector<hsize_t> box(sizes.size(), 1);
        std::uint64_t rest = first;
        std::uint64_t taken = 1;
        bool growing = true;
        for (std::size_t axis = sizes.size(); axis-- > 0; rest /= sizes[axis]) {
            start[axis] = rest % sizes[axis];
            if (!growing) continue;
            box[axis] = std::clamp<hsize_t>(count / taken, 1, sizes[axis] - start[axis]);
            taken *= box[axis];
            growing = box[axis] == sizes[axis];
        }
        if (H5Sselect_hyperslab(space, operation, start.data(), nullptr, box.data(), nullptr) < 0) return false;
        first += taken;
        count -= taken;
    }
    return true;
}

std::string explained(const std::string& cause) {
    const bool newer = mentionsAny(cause, {"version", "unknown message"});
    return newer ? cause + " (it may have been written by a newer HDF5 with libver=\"latest\")" : cause;
}

// From 1.12 on, HDF5 tells objects apart by a token, no longer by their address.
#if H5_VERSION_GE(1, 12, 0)
bool getBasicInfo(hid_t object, H5O_info_t& info) { return H5Oget_info3(object, &info, H5O_INFO_BASIC) >= 0; }
std::string identityOf(const H5O_info_t& info) {
    return {reinterpret_cast<const char*>(&info.token), sizeof info.token};
}
#else
bool getBasicInfo(hid_t object, H5O_info_t& info) { return H5Oget_info2(object, &info, H5O_INFO_BASIC) >= 0; }
std::string identityOf(const H5O_info_t& info) { return std::to_string(info.addr); }
#endif

}  // namespace

Result<void> OpenFile::open(const helper::Request& request) {
    const std::string& path = request.open();
    file_ = {};
    image_.reset();
    if (path.empty()) return {};
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(access.id(), false, true);
    H5Pset_fclose_degree(access.id(), H5F_CLOSE_STRONG);
    // By default the library waits ever longer for a half-copied SWMR file to come right.
    H5Pset_metadata_read_attempts(access.id(), 20);
    if (request.has_size()) {
        if (Result<void> used = image_.emplace().use(path, request.offset(), request.size(), access.id()); !used)
            return used;
    }
    // The library refuses an image whose name is that of a file.
    hid_t id = H5Fopen((image_ ? path + "/image" : path).c_str(), H5F_ACC_RDONLY, access.id());
    const std::string cause = id < 0 ? lastError() : "";
    if (id < 0 && !image_) id = H5Fopen(path.c_str(), H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access.id());
    file_ = Handle(id);
    if (id < 0) return failure("HDF5 cannot open it: {}", explained(cause));
    return {};
}

void OpenFile::list(const Found& found) {
    visited_.clear();
    visit(Handle(H5Oopen(file_.id(), "/", H5P_DEFAULT)).id(), "", 0, found);
}

void OpenFile::visit(hid_t object, const std::string& path, int depth, const Found& found) {
    helper::Object described;
    described.set_path(path);
    const auto report = [&](const std::string& problem) {
        described.set_problem(problem);
        found(described);
    };
    H5O_info_t info{};
    if (object < 0 || !getBasicInfo(object, info)) return report("HDF5 cannot open it: " + explained(lastError()));
    if (!visited_.insert(identityOf(info)).second) return;
    if (info.type == H5O_TYPE_DATASET) return describeDataset(object, std::move(described), found);
    if (info.type != H5O_TYPE_GROUP) return;
    if (depth > limits::nesting)
        return report(fmt::format("it is nested past the limit of {} levels", limits::nesting));

    described.set_group(true);
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, addAttribute, &described);
    found(described);

    std::vector<std::string> names;
    const auto addName = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* out) -> herr_t {
        auto& all = *static_cast<std::vector<std::string>*>(out);
        if (link->type == H5L_TYPE_HARD) all.emplace_back(name);
        return all.size() > limits::hdf5Objects ? 1 : 0;
    };
    if (H5Literate(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, addName, &names) < 0)
        report("HDF5 cannot list it: " + explained(lastError()));
    std::ranges::sort(names, naturalLess);
    const std::string prefix = path.empty() ? "" : path + "/";
    for (const std::string& name : names)
        visit(Handle(H5Oopen(object, name.c_str(), H5P_DEFAULT)).id(), prefix + name, depth + 1, found);
}

Result<void> OpenFile::read(const helper::Slice& slice, std::string& out) {
    const auto refuseLink = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) -> herr_t {
        return -1;
    };
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    H5Pset_elink_cb(access.id(), refuseLink, nullptr);
    const Handle dataset(H5Dopen2(file_.id(), slice.dataset().c_str(), access.id()));
    if (!dataset.valid()) return failure("HDF5 cannot open it: {}", lastError());
    // The file may have been replaced since it was listed.
    const std::string obstacle = obstacleOf(dataset.id(), Handle(H5Dget_create_plist(dataset.id())).id(), 0);
    if (!obstacle.empty()) return failure("{}", obstacle);

    Handle type(H5Dget_type(dataset.id()));
    if (slice.has_field()) {
        type = Handle(H5Tget_member_type(type.id(),
                                         static_cast<unsigned>(H5Tget_member_index(type.id(), slice.field().c_str()))));
    }
    const std::size_t size = elementSize(dtypeOf(type.id()));
    type = memoryTypeFor(type.id());
    if (slice.has_field()) {
        Handle table(H5Tcreate(H5T_COMPOUND, size));
        H5Tinsert(table.id(), slice.field().c_str(), 0, type.id());
        type = std::move(table);
    }
    const Handle space(H5Dget_space(dataset.id()));
    if (size == 0 || !selectElements(space.id(), slice.first(), slice.count()))
        return failure("it has changed since it was listed");
    const hsize_t count = slice.count();
    out.resize(count * size);
    const Handle memory(H5Screate_simple(1, &count, nullptr));
    if (H5Dread(dataset.id(), type.id(), memory.id(), space.id(), H5P_DEFAULT, out.data()) >= 0) return {};
    out.clear();
    return failure("HDF5 cannot read it: {}", explained(lastError()));
}

}  // namespace trialview::hdf5
