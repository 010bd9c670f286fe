//! Turns single timings into trustworthy ones, without ever giving the GPU a long dispatch.

use crate::gpu::{Dispatch, Elapsed, Gpu, Kernel};
use crate::series::Point;

/// A hundred ticks of a browser's coarsened timestamps.
const TARGET_MS: f64 = 10.0;
/// Holds growth back even if the device's timestamps run slow.
const WALL_CEILING_MS: f64 = 30.0;
const SHORTEST_MS: f64 = 0.001;
const LARGEST_GROWTH: f64 = 8.0;
const SMALLEST_GROWTH: f64 = 1.25;
const MOST_WORK: u32 = 1 << 28;
/// One slow run is more likely an interruption than a reason to stop growing.
const RUNS_TO_STOP_GROWING: u32 = 3;
const REPEATS: usize = 9;

pub(crate) struct Stopwatch<'a, G> {
    gpu: &'a mut G,
    /// The wall time of a dispatch that does nothing.
    round_trip_ms: f64,
}

impl<'a, G: Gpu> Stopwatch<'a, G> {
    /// `None` if there is only a wall clock, and a long dispatch could hide in its round trip.
    pub async fn new(gpu: &'a mut G) -> Result<Option<Self>, G::Error> {
        let idle = Dispatch::one_group(Kernel::Compute, 1, 0);
        let mut trips = Vec::new();
        for _ in 0..REPEATS {
            trips.push(gpu.time(idle).await?);
        }
        let round_trip_ms = Point::of(0, trips.iter().map(|trip| trip.wall_ms)).median;
        let has_timestamps = trips.iter().all(|trip| trip.device_ms.is_some());
        let usable = has_timestamps || round_trip_ms < WALL_CEILING_MS;
        Ok(usable.then_some(Self { gpu, round_trip_ms }))
    }

    pub async fn ms(&mut self, dispatch: Dispatch) -> Result<f64, G::Error> {
        let elapsed = self.gpu.time(dispatch).await?;
        Ok(self.best_estimate_ms(elapsed))
    }

    /// Raises the work from 1 until the dispatch lasts about [`TARGET_MS`], which also warms it up.
    /// Its time must grow no faster than the work.
    pub async fn grow(&mut self, sized: impl Fn(u32) -> Dispatch) -> Result<Dispatch, G::Error> {
        let (mut work, mut long_runs) = (1, 0);
        while long_runs < RUNS_TO_STOP_GROWING {
            let elapsed = self.gpu.time(sized(work)).await?;
            let growth = LARGEST_GROWTH
                .min(TARGET_MS / self.best_estimate_ms(elapsed))
                .min(WALL_CEILING_MS / self.net_wall_ms(elapsed));
            if growth < SMALLEST_GROWTH || work == MOST_WORK {
                long_runs += 1;
            } else {
                work = MOST_WORK.min((f64::from(work) * growth).ceil() as u32);
                long_runs = 0;
            }
        }
        Ok(sized(work))
    }

    /// Times the dispatches in turn, several times over, so that a drifting clock touches all
    /// alike. Reports the fraction done.
    pub async fn repeat(
        &mut self,
        dispatches: &[Dispatch],
        mut progress: impl FnMut(f64),
    ) -> Result<Vec<Vec<f64>>, G::Error> {
        let mut times = vec![Vec::new(); dispatches.len()];
        for pass in 1..=REPEATS {
            for (&dispatch, times) in dispatches.iter().zip(&mut times) {
                times.push(self.ms(dispatch).await?);
            }
            progress(pass as f64 / REPEATS as f64);
        }
        Ok(times)
    }

    /// Timestamps may be coarsened to nothing, and WebGPU lets them run backwards.
    fn best_estimate_ms(&self, elapsed: Elapsed) -> f64 {
        let device_ms = elapsed.device_ms.filter(|&ms| ms > 0.0);
        device_ms.unwrap_or_else(|| self.net_wall_ms(elapsed))
    }

    fn net_wall_ms(&self, elapsed: Elapsed) -> f64 {
        (elapsed.wall_ms - self.round_trip_ms).max(SHORTEST_MS)
    }
}
