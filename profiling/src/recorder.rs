//! Gathers frames into histograms, so that memory stays flat however long a game runs.

use std::collections::BTreeMap;

use hdrhistogram::Histogram;

use crate::zone::REGISTRY;
use crate::{Counts, Percentiles, tracy};

const LONGEST_NS: u64 = 600_000_000_000;
const RESOLUTION_NS: u64 = 128;

struct Series(Histogram<u32>);

impl Series {
    fn new(significant_digits: u8) -> Self {
        Self(Histogram::new_with_bounds(RESOLUTION_NS, LONGEST_NS, significant_digits).expect("the bounds are valid"))
    }

    fn percentiles(&self) -> Percentiles {
        let ms = |quantile| (self.0.lowest_equivalent(self.0.value_at_quantile(quantile)) / 100) as f64 / 1e4;
        Percentiles { p50: ms(0.5), p95: ms(0.95), p99: ms(0.99), max: ms(1.0) }
    }
}

/// A zone's time in the last frame, and in its slowest.
pub struct ZoneTime {
    pub name: &'static str,
    pub last_ns: u64,
    pub peak_ns: u64,
}

pub struct Recorder {
    warmup_frames: u64,
    frames: u64,
    cpu: Series,
    gpu: Series,
    gpu_passes: BTreeMap<&'static str, Series>,
    /// In the registry's order.
    zones: Vec<(ZoneTime, Series)>,
    last_cpu_ns: u64,
}

impl Recorder {
    pub fn new(warmup_frames: u64) -> Self {
        Self {
            warmup_frames,
            frames: 0,
            cpu: Series::new(3),
            gpu: Series::new(3),
            gpu_passes: BTreeMap::new(),
            zones: Vec::new(),
            last_cpu_ns: 0,
        }
    }

    /// Of the frame that is about to close.
    pub fn note_gpu_passes(&mut self, passes_ns: impl Iterator<Item = (&'static str, u64)>) {
        for (name, ns) in passes_ns {
            let series = self.gpu_passes.entry(name).or_insert_with(|| Series::new(2));
            series.0.saturating_record_n(ns, (self.frames >= self.warmup_frames).into());
        }
    }

    pub fn gpu_passes(&self) -> BTreeMap<String, Percentiles> {
        self.gpu_passes.iter().map(|(&name, series)| (name.to_owned(), series.percentiles())).collect()
    }

    /// Closes a frame. Every zone of the frame must have ended.
    pub fn end_frame(&mut self, cpu_ns: u64, gpu_ns: Option<u64>, counts: &Counts) {
        tracy::mark_frame(cpu_ns as f64 / 1e6, counts);
        (self.frames, self.last_cpu_ns) = (self.frames + 1, cpu_ns);
        let measured = self.frames > self.warmup_frames;
        for (index, zone) in REGISTRY.lock().expect("nothing panics under this lock").in_order.iter().enumerate() {
            if index == self.zones.len() {
                // A zone that first runs now took no time in the frames before.
                let mut series = Series::new(2);
                series.0.saturating_record_n(0, self.cpu.0.len() as u32);
                self.zones.push((ZoneTime { name: zone.name(), last_ns: 0, peak_ns: 0 }, series));
            }
            let zone_ns = zone.take_frame_ns();
            let time = &mut self.zones[index].0;
            (time.last_ns, time.peak_ns) = (zone_ns, time.peak_ns.max(zone_ns));
            if measured {
                self.zones[index].1.0.saturating_record(zone_ns.next_multiple_of(RESOLUTION_NS));
            }
        }
        if measured {
            self.cpu.0.saturating_record(cpu_ns);
            gpu_ns.into_iter().for_each(|ns| self.gpu.0.saturating_record(ns));
        }
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn last_cpu_ns(&self) -> u64 {
        self.last_cpu_ns
    }

    pub fn last_zones(&self) -> impl Iterator<Item = &ZoneTime> {
        self.zones.iter().map(|(time, _)| time)
    }

    pub fn warmup_frames(&self) -> u64 {
        self.warmup_frames
    }

    pub fn cpu_ms(&self) -> Percentiles {
        self.cpu.percentiles()
    }

    pub fn gpu_ms(&self) -> Option<Percentiles> {
        (!self.gpu.0.is_empty()).then(|| self.gpu.percentiles())
    }

    pub fn phases(&self) -> BTreeMap<String, Percentiles> {
        let ran = self.zones.iter().filter(|(_, series)| series.0.max() >= RESOLUTION_NS);
        ran.map(|(time, series)| (time.name.to_string(), series.percentiles())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_leave_out_the_warmup_and_count_frames_without_a_zone() {
        let mut recorder = Recorder::new(2);
        for ms in [900, 800].into_iter().chain(1..=100) {
            if ms == 100 {
                let _zone = crate::zone!("rare");
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
            recorder.end_frame(ms * 1_000_000, None, &Counts::default());
        }
        let cpu = recorder.cpu_ms();
        for (found, expected) in [(cpu.p50, 50.0), (cpu.p95, 95.0), (cpu.p99, 99.0), (cpu.max, 100.0)] {
            assert!((found / expected - 1.0).abs() < 0.001, "{found} for {expected}");
        }
        assert!(recorder.gpu_ms().is_none());
        let rare = recorder.phases()["rare"];
        assert!(rare.p95 == 0.0 && rare.max >= 1.9, "{rare:?}");
    }
}
