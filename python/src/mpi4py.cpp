#include "python/src/mpi4py.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <numeric>

#include "cluster/launcher.hpp"

namespace Atoll::python {
namespace {

nb::bytes to_python(ByteView bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// Returns the end of the copy.
std::byte* copy_from_python(nb::handle bytes, std::byte* to) {
  const auto own = nb::borrow<nb::bytes>(bytes);
  return std::copy_n(static_cast<const std::byte*>(own.data()), own.size(), to);
}

class Mpi4pyTransport : public Transport {
 public:
  explicit Mpi4pyTransport(nb::handle ranks)
      : ranks_(ranks),
        rank_(nb::cast<int>(ranks.attr("rank"))),
        size_(nb::cast<int>(ranks.attr("size"))),
        node_(nb::cast<int>(ranks.attr("node"))) {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int node() const override { return node_; }
  std::string host_name() const override { return Atoll::host_name(); }
  // Ranks always sleep, since a spinning one would take a core from its function.
  void set_waiting(Waiting /*waiting*/) override {}

  std::vector<std::int64_t> all_gather(std::int64_t value) override {
    const nb::gil_scoped_acquire acquired;
    return nb::cast<std::vector<std::int64_t>>(ranks_.attr("meet")(value));
  }

  std::vector<std::int64_t> all_to_all(const std::vector<std::int64_t>& values) override {
    const nb::gil_scoped_acquire acquired;
    return nb::cast<std::vector<std::int64_t>>(comm("alltoall")(values));
  }

  void all_gather_in_place(std::span<std::byte> buffer, const std::vector<std::int64_t>& sizes) override {
    const nb::gil_scoped_acquire acquired;
    const auto before = std::reduce(sizes.begin(), sizes.begin() + rank_);
    std::byte* to = buffer.data();
    for (const nb::handle part : comm("allgather")(to_python(buffer.subspan(before, sizes[rank_]))))
      to = copy_from_python(part, to);
  }

  void exchange(const std::vector<Bytes>& outgoing, std::vector<Bytes>& incoming) override {
    const nb::gil_scoped_acquire acquired;
    nb::list messages;
    for (const Bytes& message : outgoing) messages.append(to_python(message));
    auto to = incoming.begin();
    for (const nb::handle message : comm("alltoall")(messages)) copy_from_python(message, to++->data());
  }

  void broadcast(std::span<std::byte> message, int sender) override {
    const nb::gil_scoped_acquire acquired;
    copy_from_python(comm("bcast")(to_python(message), sender), message.data());
  }

  void abort(int exit_status) override {
    const nb::gil_scoped_acquire acquired;
    comm("Abort")(exit_status);
  }

 private:
  nb::object comm(const char* method) const { return ranks_.attr("comm").attr(method); }

  nb::handle ranks_;
  int rank_;
  int size_;
  int node_;
};

}  // namespace

Communicator communicator_from(nb::handle ranks) {
  return Communicator(ranks.is_none() ? nullptr : std::make_unique<Mpi4pyTransport>(ranks));
}

}  // namespace Atoll::python
