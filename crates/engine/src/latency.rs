//! Would more occupancy help? An estimate by Little's law.

use crate::hardware::Figure;
use crate::launch::Launch;
use crate::scenario::Scenario;

const DEFAULT_IN_FLIGHT: u32 = 4;

/// The waves that keep memory busy, against the waves that are there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LatencyEstimate {
    /// The latency assumed, in nanoseconds.
    pub latency_ns: u32,
    /// The bandwidth assumed, in GB/s.
    pub peak_gb_per_s: u32,
    /// The bytes assumed in flight per work-item.
    pub in_flight: u32,
    /// Latency × bandwidth: the bytes that the whole device must keep in flight.
    pub bytes_needed: u64,
    /// The waves per unit that keep that many in flight.
    pub waves_needed: f64,
    /// The waves per unit that this launch has.
    pub waves_resident: f64,
    /// The bandwidth expected with them, in GB/s.
    pub gb_per_s: f64,
    /// The bandwidth expected with every wave slot taken, in GB/s.
    pub gb_per_s_when_full: f64,
}

/// `None` without a latency, a bandwidth, a unit count and a group that fits.
///
/// Little's law alone predicts a straight rise to a flat ceiling. Measured curves bend between
/// the two as queues build up, so the estimate joins them by `x / sqrt(1 + (x / peak)^2)`.
pub fn estimate_latency(scenario: &Scenario) -> Option<LatencyEstimate> {
    let launch = Launch::new(scenario);
    let latency_ns = scenario.memory.latency_ns.or(launch.hardware.get(Figure::LatencyNs))?;
    let peak_gb_per_s =
        scenario.memory.bandwidth_gb_per_s.or(launch.hardware.get(Figure::BandwidthGbPerS))?;
    let in_flight = scenario.memory.in_flight.unwrap_or(DEFAULT_IN_FLIGHT);
    let fill = launch.fill().filter(|fill| fill.groups > 0)?;
    let (units, concurrent) = (f64::from(launch.units?), fill.concurrent?);

    let waves_per_group = f64::from(fill.waves / fill.groups);
    let bytes_per_wave = f64::from(in_flight) * f64::from(launch.items()?) / waves_per_group;
    let resident_groups =
        launch.groups.map_or(concurrent, |groups| groups.total().min(concurrent.into()) as u64);
    let waves_resident = resident_groups as f64 * waves_per_group / units;
    let bytes_needed = u64::from(latency_ns) * u64::from(peak_gb_per_s);
    let waves_needed = bytes_needed as f64 / (units * bytes_per_wave);
    let bandwidth = |waves: f64| {
        let share = waves / waves_needed;
        f64::from(peak_gb_per_s) * share / (1.0 + share * share).sqrt()
    };
    Some(LatencyEstimate {
        latency_ns,
        peak_gb_per_s,
        in_flight,
        bytes_needed,
        waves_needed,
        waves_resident,
        gb_per_s: bandwidth(waves_resident),
        gb_per_s_when_full: bandwidth(launch.hardware.wave_slots(launch.kernel()).into()),
    })
}
