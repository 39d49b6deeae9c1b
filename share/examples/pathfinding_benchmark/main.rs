//! Benchmarks pathfinding on maps of 1,000 × 1,000 tiles:
//! `cargo run --release -p throng-share --example pathfinding_benchmark`.

mod generated_maps;

use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use throng_share::Navigator;

const SIDE_TILES: u16 = 1000;
const CLICK_COUNT: usize = 2000;
const SEED: u64 = 1;

fn main() {
    println!("Milliseconds, each the best of three runs. {CLICK_COUNT} clicks within 40 m on each map.\n");
    println!("| Map | Prepare | Route p50 | Route p99 | Route max |\n|---|--:|--:|--:|--:|");
    for (name, generator) in generated_maps::MAP_GENERATORS {
        let terrain = generated_maps::generate_terrain(generator, SIDE_TILES, SEED);
        let prepare_ms = measure_min_ms(|| Navigator::new(terrain.clone()));
        let navigator = Navigator::new(terrain);
        let mut rng = Rng::with_seed(SEED);
        let clicks = (0..CLICK_COUNT).map(|_| generated_maps::generate_click(navigator.terrain(), &mut rng));
        let mut route_ms: Vec<_> =
            clicks.map(|(from, to)| measure_min_ms(|| navigator.find_path(from, to))).collect();
        route_ms.sort_by(f64::total_cmp);
        let [p50, p99, max] = [50, 99, 100].map(|percent| route_ms[CLICK_COUNT * percent / 100 - 1]);
        println!("| {name} | {prepare_ms:.1} | {p50:.2} | {p99:.2} | {max:.2} |");
    }
}

/// Returns the minimum of three runs, which is the least affected by other processes.
fn measure_min_ms<T>(operation: impl Fn() -> T) -> f64 {
    let measure_ms = |_| {
        let start = Instant::now();
        black_box(operation());
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..3).map(measure_ms).fold(f64::INFINITY, f64::min)
}
