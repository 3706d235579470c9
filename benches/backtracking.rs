//! The yardstick: plain bitboard backtracking, on one thread and with no symmetry.

fn count(all: u32, rows: u32, falling: u32, rising: u32) -> u64 {
    if rows == all {
        return 1;
    }
    let (mut free, mut total) = (all & !(rows | falling | rising), 0);
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        total += count(all, rows | queen, (falling | queen) << 1, (rising | queen) >> 1);
    }
    total
}

fn main() {
    let size: u32 = std::env::args().nth(1).and_then(|n| n.parse().ok()).unwrap_or(8);
    println!("{}", count((1 << size) - 1, 0, 0, 0));
}
