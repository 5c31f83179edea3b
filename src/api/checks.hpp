// The checks of options that need no data. Each throws OptionError. The solvers make them, and a caller may
// make them earlier, before it spends time on loading.
#pragma once

#include "api/options.hpp"
#include "rank/metrics.hpp"

namespace Atoll {

// Of the options that all problems share.
void check_common_options(const Options& options);

// These include the common checks.
void check_tsp_options(const Options& options);
void check_batch_options(const Options& options);
void check_rank_options(const Options& options);
void check_fusion_options(const Options& options);

// Of the runs to fuse.
void check_run_count(std::size_t runs);

rank::Metric checked_metric(const std::string& option, const std::string& name);

// Throws OptionError, with the complaint, if the options insist on a GPU.
void refuse_gpus(const Options& options, const std::string& complaint);

// For a fitness function that nvcc did not compile: sets the device, and refuses a request for GPUs.
void restrict_to_cpu(Options& options);

}  // namespace Atoll
