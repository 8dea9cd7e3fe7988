// Writes an smdebug trial with 13 tensors, 150 KB in all, at each step: 300 MB and 26,000 values at 2,000 steps.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "model/util/text.h"
#include "tests/support/event_writer.h"

namespace {

using namespace trialview::testing;

struct SavedTensor {
    std::string name;
    std::vector<std::uint64_t> shape;
};

std::string tensorRecord(const SavedTensor& saved, std::int64_t step, std::mt19937& random) {
    std::string shape;
    std::string content;
    std::uint64_t count = 1;
    for (const std::uint64_t size : saved.shape) {
        shape += nestedField(2, varintField(1, size));
        count *= size;
    }
    for (std::uint64_t i = 0; i < count; ++i) content += rawBytes(static_cast<float>(random()) * 0x1p-32F - 0.5F);
    const auto plugin = [](std::string_view name, std::int64_t value) {
        return nestedField(1, nestedField(1, name) + nestedField(2, std::to_string(value)));
    };
    const std::string value = nestedField(1, saved.name) +
                              nestedField(8, varintField(1, 1) + nestedField(2, shape) + nestedField(4, content)) +
                              nestedField(9, plugin("mode_step", step) + plugin("mode", 1));
    std::string record = summaryRecord(step, 1.7e9 + static_cast<double>(step), value);
    return record.replace(record.size() - 4, 4, rawBytes(std::uint32_t{0x062DC0B3}));
}

void writeWhole(const std::filesystem::path& path, const std::string& bytes) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return std::puts("usage: make_smdebug_workload FOLDER [STEPS]"), 2;
    const std::filesystem::path folder = argv[1];
    std::vector<SavedTensor> tensors{{"CrossEntropyLoss_output_0", {}}};
    for (const auto& [layer, outputs, inputs] : {std::tuple{"fc1", 128U, 76U}, {"fc2", 64U, 128U}, {"fc3", 10U, 64U}}) {
        for (const std::string_view prefix : {"", "gradient/"}) {
            tensors.push_back({fmt::format("{}Net_{}.weight", prefix, layer), {outputs, inputs}});
            tensors.push_back({fmt::format("{}Net_{}.bias", prefix, layer), {outputs}});
        }
    }
    std::mt19937 random(1);
    for (std::int64_t step = 0; step < trialview::parseInteger(argc > 2 ? argv[2] : "").value_or(2000); ++step) {
        const std::string name = fmt::format("events/{0:012}/{0:012}_worker_0.tfevents", step);
        std::string events;
        std::vector<std::string> entries;
        for (const SavedTensor& saved : tensors) {
            const std::string record = tensorRecord(saved, step, random);
            entries.push_back(fmt::format(R"({{"tensorname": "{}", "start_idx": {}, "length": {}}})", saved.name,
                                          events.size(), record.size()));
            events += record;
        }
        writeWhole(folder / name, events);
        writeWhole(
            folder / fmt::format("index/{:09}/{:012}_worker_0.json", step / 1000, step),
            fmt::format(
                R"({{"meta": {{"mode": "TRAIN", "mode_step": {}, "event_file_name": "{}"}}, "tensor_payload": [{}], "shape_payload": []}})",
                step, name, fmt::join(entries, ", ")));
    }
    writeWhole(folder / "training_job_end.ts", "");
}
