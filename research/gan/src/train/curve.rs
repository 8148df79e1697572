//! What each step of a run measured, as a table and as a plot.

use anyhow::Result;

use crate::{
    chart::{Chart, Series, side_by_side},
    net::NetRole,
};

const NAMES: [&str; 5] = ["generator_loss", "discriminator_loss", "cleared", "caught", "agreement"];

/// Each metric is of the step's batch, before learning from it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StepMetrics {
    pub generator_loss: Option<f32>,
    pub discriminator_loss: Option<f32>,
    /// The share of people's moves that the discriminator took for a person's.
    pub cleared: Option<f32>,
    /// The share of new generated moves that it took for a machine's.
    pub caught: Option<f32>,
    /// The share of generated moves that are the person's.
    pub agreement: Option<f32>,
}

impl StepMetrics {
    pub fn learner(&self) -> NetRole {
        if self.generator_loss.is_some() { NetRole::Generator } else { NetRole::Discriminator }
    }

    pub fn values(&self) -> [Option<f32>; 5] {
        [self.generator_loss, self.discriminator_loss, self.cleared, self.caught, self.agreement]
    }

    pub fn of(values: [Option<f32>; 5]) -> StepMetrics {
        let [generator_loss, discriminator_loss, cleared, caught, agreement] = values;
        StepMetrics { generator_loss, discriminator_loss, cleared, caught, agreement }
    }
}

/// One metric's mean over each stretch of `window` steps that has it, by the stretch's last step.
pub(crate) fn smoothed(
    steps: &[StepMetrics],
    window: usize,
    figure: impl Fn(&StepMetrics) -> Option<f32>,
) -> Vec<(f64, f64)> {
    let means = steps.chunks(window).enumerate().filter_map(|(number, steps)| {
        let values: Vec<_> = steps.iter().filter_map(&figure).map(f64::from).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        (!values.is_empty()).then_some(((number * window + steps.len()) as f64, mean))
    });
    means.collect()
}

/// Each metric's name in words, and its means over stretches of `window` steps.
fn lines(steps: &[StepMetrics], window: usize) -> [Series; 5] {
    std::array::from_fn(|figure| {
        Series::new(
            NAMES[figure].replace('_', " "),
            smoothed(steps, window, |step| step.values()[figure]),
        )
    })
}

/// The means of the latest steps, in a sentence.
pub(super) fn summary(steps: &[StepMetrics]) -> String {
    let latest = lines(&steps[steps.len().saturating_sub(100)..], 100);
    let figures = latest
        .iter()
        .filter_map(|line| Some(format!(", {} {:.3}", line.name, line.points.first()?.1)));
    format!("Step {}{}", steps.len(), figures.collect::<String>())
}

pub(super) fn to_csv(steps: &[StepMetrics]) -> String {
    let rows = (1..).zip(steps).map(|(number, step)| {
        let cells =
            step.values().map(|value| value.map_or(String::new(), |value| format!("{value:.4}")));
        format!("{number},{}\n", cells.join(","))
    });
    format!("step,{}\n{}", NAMES.join(","), rows.collect::<String>())
}

pub(crate) fn charts(title: &str, steps: &[StepMetrics]) -> [Chart; 2] {
    let [generator, discriminator, shares @ ..] = lines(steps, steps.len().div_ceil(100).max(1));
    [
        Chart::new(format!("{title}: loss"), "step", [generator, discriminator]),
        Chart::new(format!("{title}: share of moves"), "step", shares),
    ]
}

pub(super) fn to_svg(title: &str, steps: &[StepMetrics]) -> Result<String> {
    side_by_side(&charts(title, steps))
}
