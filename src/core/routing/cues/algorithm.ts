import type { Cues } from './types.ts';

export const algorithm: Cues = {
  openings: `
    given, solve, compute, calculate, optimize,
    find … shortest|longest|minimum|maximum|smallest|kth|optimal|number|pair, count … number|ways|distinct, determine,
    return, prove, derive`,
  strong: `
    algorithm, algorithmic, dynamic programming, dp, memoize|memoization, big o, time|space complexity,
    linear|constant|logarithmic|quadratic|polynomial|exponential time|space, quadratic, amortized, leetcode,
    codeforces, advent of code, competitive programming, dijkstra, bellman, floyd, kruskal, a*, bfs, dfs,
    breadth|depth first, topological|topologically, shortest|cheapest path|route, pathfinding, spanning tree,
    max|maximum flow, bipartite, strongly connected, connected component, union find, disjoint set,
    binary search|tree|heap, bst, avl, red black, segment|fenwick|interval|suffix|kd|prefix|quad|b tree, quadtree,
    trie, min|max heap, priority queue, linked list, skip list, lru|lfu, bloom filter, hyperloglog, ring buffer,
    quicksort, mergesort, merge|quick|radix|heap|insertion sort, quickselect, backtracking, greedy, knapsack,
    traveling|travelling salesman, bin packing, edit distance, levenshtein, subsequence, subarray,
    palindrome|palindromic, anagram, permutation, sliding window, two pointer, prefix sum, convex hull, kmp, sieve,
    fft, sudoku, n queens, minimax, detect|find … cycle, cycle detection, overlapping interval, kth,
    k th|largest|smallest|nearest|closest|most|sorted, top k, data structure, brute force, reservoir sampling,
    consistent hashing, number of ways, minimum|fewest|maximum number, sorted array|list, bitmask, huffman,
    modular|modulo`,
  fair: `
    graph, array, integer, matrix, heap, prime, recursion, recursive, optimal, efficient|efficiently, complexity,
    minimize, maximize, longest, shortest, substring, median, interval, vertex|vertices, edges, weighted, directed,
    dag, traversal, polygon, combination, subset, solver, heuristic, fibonacci, naive, in place, n log, factorial,
    gcd, probability, intersect|intersection, nearest, closest, pairs, sum, maze, puzzle, coin, distance, fewest,
    geometry, numerical|numerically, nested loop`,
  weak: `
    implement, sort, tree, node, function, compute, faster, element, number, string, minimum, maximum, point, hash, n,
    k, stream, sequence, grid, given, memory, constraint, balanced`,
  shapes: /\b[OΘ]\([^()]{1,20}\)|\b10\^\d|\b1e\d\b/,
};
