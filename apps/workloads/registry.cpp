#include "apps/workloads/registry.hpp"

#include "apps/workloads/allocation/allocate.hpp"
#include "apps/workloads/annealing/canneal.hpp"
#include "apps/workloads/compiled/edges.hpp"
#include "apps/workloads/compiled/nearest.hpp"
#include "apps/workloads/files/ior.hpp"
#include "apps/workloads/fourier/fft2d.hpp"
#include "apps/workloads/graph/bfs.hpp"
#include "apps/workloads/io/io.hpp"
#include "apps/workloads/keyvalue/kvbench.hpp"
#include "apps/workloads/keyvalue/ycsb.hpp"
#include "apps/workloads/matrix/spmm.hpp"
#include "apps/workloads/matrix/spmv.hpp"
#include "apps/workloads/mining/clusters.hpp"
#include "apps/workloads/mining/itemsets.hpp"
#include "apps/workloads/points/kmeans.hpp"
#include "apps/workloads/points/knn.hpp"
#include "apps/workloads/sorting/sort.hpp"
#include "apps/workloads/tpch/tpch.hpp"

namespace nearside {
namespace {

std::vector<WorkloadEntry>& workload_table() {
  static std::vector<WorkloadEntry> table{
      {"spmv", "Sparse matrix times vector, in four layouts",
       "Extra operations for each row, or each column, of the matrix", make_spmv},
      {"spmm", "Sparse matrix times sparse matrix, by outer or by inner products",
       "Extra operations for each product of two entries", make_spmm},
      {"bfs", "Breadth-first search of a graph, as in Graph500",
       "Extra operations for each edge that is followed", make_bfs},
      {"kmeans", "Clustering of points by Lloyd's algorithm",
       "Extra operations for each point in each pass", make_kmeans},
      {"knn", "The nearest neighbours of a point, and their majority class",
       "Extra operations for each distance", make_knn},
      {"canneal", "Simulated annealing of a chip's layout, as in PARSEC",
       "Extra operations for each swap that is tried", make_canneal},
      {"tpch", "Queries 1, 6 and 12 of TPC-H, by scan, sort, join and aggregate",
       "Extra operations for each row that is scanned", make_tpch},
      {"itemsets", "Frequent itemsets by Apriori, and their association rules",
       "Extra operations each time that a node counts in a transaction", make_itemsets},
      {"clusters", "Dense clusters of points in subspaces, on an adaptive grid",
       "Extra operations for each point in each pass", make_clusters},
      {"fft2d", "Two-dimensional Fourier transform, out of core",
       "Extra operations for each element, in its row and again in its column", make_fft2d},
      {"sort", "External merge sort of integers", "Extra operations for each comparison",
       make_sort},
      {"edges", "Edges in images by the SUSAN principle, as a compiled program", nullptr,
       make_edges},
      {"nearest", "The storm positions nearest to a place, as a compiled program", nullptr,
       make_nearest},
      {"io", "Reads, writes and trims, in the words of fio or from its job file", nullptr, make_io},
      {"ior", "Writes and reads by many processes on a parallel file system, in the words of IOR",
       nullptr, make_ior},
      {"allocate", "Ranges of keys over many key-value drives, with migration, by five schemes",
       "Extra operations for each question to the metadata server", make_allocate},
      {"kvbench", "Fills, reads and deletes on key-value stores, in the words of db_bench", nullptr,
       make_kvbench},
      {"ycsb", "The core workloads of YCSB on key-value stores, from its property files", nullptr,
       make_ycsb},
  };
  return table;
}

}  // namespace

const std::vector<WorkloadEntry>& workloads() {
  return workload_table();
}

void add_workload(const WorkloadEntry& entry) {
  for (WorkloadEntry& known : workload_table()) {
    if (std::string_view(known.name) != entry.name) continue;
    known = entry;
    return;
  }
  workload_table().push_back(entry);
}

const WorkloadEntry* find_workload(std::string_view name) {
  for (const WorkloadEntry& entry : workloads()) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

void Overheads::declare(Parameters& keys) {
  for (const WorkloadEntry& entry : workloads()) {
    by_workload[entry.name] = 0;
    if (entry.overhead_help == nullptr) continue;
    keys.add(entry.name, by_workload[entry.name], {"0", "1e6"}, entry.overhead_help)
        .or_default("0");
  }
}

}  // namespace nearside
