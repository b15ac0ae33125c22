//! Judges runs against the frame budget and the recorded ratios. Of several runs the best counts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fixtures::{Fixture, Gate, Statistic, in_stress_folder};
use crate::measure::Run;

/// How far past its record a ratio may go. It covers other processors and a shared machine's noise.
const TOLERANCE: f64 = 1.6;
/// The p99 and the worst frame rest on a few frames, which noise and memory latency move the most.
const TAIL_TOLERANCE: f64 = 2.5;
const FILE: &str = "baseline.json";

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub statistic: &'static str,
    /// `ms`, or `×` the reference workload.
    pub unit: &'static str,
    pub value: f64,
    pub limit: f64,
}

pub fn passes(verdicts: &[Verdict]) -> bool {
    verdicts.iter().all(|verdict| verdict.value <= verdict.limit)
}

/// By fixture, then statistic.
#[derive(Default, Serialize, Deserialize)]
pub struct Baseline(BTreeMap<String, BTreeMap<String, f64>>);

fn best(runs: &[Run], value: impl Fn(&Run) -> f64) -> f64 {
    runs.iter().map(value).fold(f64::INFINITY, f64::min)
}

fn best_ratio(runs: &[Run], statistic: Statistic) -> f64 {
    best(runs, |run| statistic.of(&run.report.cpu_ms) / run.reference_ms)
}

impl Baseline {
    pub fn read() -> Result<Self> {
        let path = in_stress_folder(FILE);
        let text =
            std::fs::read_to_string(&path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
        Ok(serde_json::from_str(&text).map_err(|cause| format!("{}: {cause}", path.display()))?)
    }

    pub fn record(&mut self, fixture: &Fixture, runs: &[Run]) -> Result<()> {
        if let Gate::Ratios(statistics) = fixture.gate {
            // A slow run of the reference would flatter the ratio, and set a record that no honest run could meet.
            let reference_ms = best(runs, |run| run.reference_ms);
            let ratio = |statistic: &Statistic| {
                let ratio = best(runs, |run| statistic.of(&run.report.cpu_ms)) / reference_ms;
                (statistic.name().into(), (ratio * 1e3).round() / 1e3)
            };
            self.0.insert(fixture.name.into(), statistics.iter().map(ratio).collect());
        }
        Ok(std::fs::write(in_stress_folder(FILE), serde_json::to_string_pretty(self)? + "\n")?)
    }

    pub fn judge(&self, fixture: &Fixture, runs: &[Run], budget_ms: f64) -> Result<Vec<Verdict>> {
        let Gate::Ratios(statistics) = fixture.gate else {
            let value = best(runs, |run| run.report.cpu_ms.p95);

            return Ok(vec![Verdict { statistic: "p95", unit: "ms", value, limit: budget_ms }]);
        };
        let judge = |&statistic: &Statistic| {
            let recorded = self.0.get(fixture.name).and_then(|ratios| ratios.get(statistic.name()));
            let recorded =
                recorded.ok_or_else(|| format!("{} has no recorded ratio; run with --record", fixture.name))?;
            Ok(Verdict {
                statistic: statistic.name(),
                unit: "×",
                value: best_ratio(runs, statistic),
                limit: recorded
                    * if matches!(statistic, Statistic::P99 | Statistic::Max) { TAIL_TOLERANCE } else { TOLERANCE },
            })
        };
        statistics.iter().map(judge).collect()
    }
}

#[cfg(test)]
mod tests {
    use sente_profiling::{Percentiles, Report};

    use super::*;
    use crate::fixtures::FIXTURES;

    fn run(frame_ms: f64, reference_ms: f64) -> Run {
        let cpu_ms = Percentiles { p50: frame_ms, p95: frame_ms, p99: frame_ms, max: frame_ms };
        Run { report: Report { cpu_ms, ..Report::default() }, load: ().into(), duration_s: 1.0, reference_ms }
    }

    #[test]
    fn the_best_run_is_judged_by_budget_or_by_ratio() {
        let [arena, _, transforms, queries, ..] = &FIXTURES;
        let baseline: Baseline = serde_json::from_str(r#"{ "transforms": { "p50": 2 } }"#).unwrap();
        let passes = |fixture, runs: &[Run]| passes(&baseline.judge(fixture, runs, 16.67).unwrap());
        assert!(passes(arena, &[run(30.0, 1.0), run(16.0, 1.0)]));
        assert!(!passes(arena, &[run(17.0, 99.0)]));
        assert!(passes(transforms, &[run(8.0, 4.0)]), "a slower machine is not a slower engine");
        assert!(!passes(transforms, &[run(4.0, 1.0), run(5.0, 1.0)]));
        assert!(baseline.judge(queries, &[run(1.0, 1.0)], 16.67).is_err());
    }

    #[test]
    fn every_fixture_has_its_record() {
        let baseline = Baseline::read().unwrap();
        assert!(FIXTURES.iter().all(|fixture| baseline.judge(fixture, &[run(1.0, 1.0)], 16.67).is_ok()));
    }
}
