//! Whose turn it is to learn. It follows from the steps so far, so a resumed run agrees.

use super::curve::StepMetrics;
use crate::{Recipe, net::NetRole, recipe::TurnSchedule};

/// The discriminator's turn ends when it is right on this share of people's moves,
const REAL_THRESHOLD: f32 = 0.75;
/// and on this share of generated ones, or the second for StockGAN.
const GENERATED_THRESHOLDS: [f32; 2] = [0.70, 0.60];
/// The generator's turn ends when most of its moves pass.
const FOOLED: f32 = 0.5;

/// `taken` is the discriminator's number of steps.
pub(super) fn next(recipe: &Recipe, steps: &[StepMetrics], taken: usize) -> NetRole {
    let Some(last) = steps.last().filter(|_| taken >= recipe.head_start) else {
        return NetRole::Discriminator;
    };
    let generators_turn = match recipe.schedule {
        TurnSchedule::Ratio => {
            (taken - recipe.head_start) as f64 >= recipe.ratio * (steps.len() - taken + 1) as f64
        }
        TurnSchedule::Accuracy => {
            let turn = steps.iter().rev().take_while(|step| step.learner() == last.learner());
            let is_long = turn.count() >= recipe.longest_turn;
            let mark = GENERATED_THRESHOLDS[usize::from(recipe.kind.imitates_engine())];
            match last.learner() {
                NetRole::Generator => !is_long && last.caught >= Some(FOOLED),
                NetRole::Discriminator => {
                    is_long || last.cleared >= Some(REAL_THRESHOLD) && last.caught >= Some(mark)
                }
            }
        }
    };
    if generators_turn { NetRole::Generator } else { NetRole::Discriminator }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::RunKind;

    /// The first letter of each step's learner, given the accuracies that the steps will show.
    fn turns(recipe: &Recipe, accuracies: &[(f32, f32)]) -> String {
        let (mut steps, mut letters) = (Vec::new(), String::new());
        for &(cleared, caught) in accuracies {
            let role = next(recipe, &steps, letters.matches('d').count());
            let generator_loss = (role == NetRole::Generator).then_some(1.0);
            let (cleared, caught) = (Some(cleared), Some(caught));
            steps.push(StepMetrics { generator_loss, cleared, caught, ..StepMetrics::default() });
            letters += &role.name()[..1];
        }
        letters
    }

    #[test]
    fn the_ratio_holds_after_the_head_start() {
        let with = |ratio, head_start| {
            let recipe =
                Recipe { schedule: TurnSchedule::Ratio, ratio, head_start, ..Recipe::default() };
            turns(&recipe, &[(0.5, 0.5); 9])
        };
        assert_eq!(
            [with(2.0, 0), with(0.5, 0), with(1.0, 3)],
            ["ddgddgddg", "dggdggdgg", "ddddgdgdg"]
        );
    }

    #[test]
    fn turns_swap_at_the_accuracy_thresholds_or_after_the_longest_turn() {
        let seen =
            [(0.9, 0.5), (0.7, 0.9), (0.8, 0.65), (0.75, 0.7), (0.0, 0.6), (0.0, 0.4), (0.0, 0.0)];
        assert_eq!(turns(&Recipe::default(), &seen), "ddddggd");
        assert_eq!(
            turns(&Recipe { kind: RunKind::StockGan, ..Recipe::default() }, &seen),
            "dddgggd"
        );
        assert_eq!(
            turns(&Recipe { longest_turn: 2, ..Recipe::default() }, &[(0.5, 0.6); 6]),
            "ddggdd"
        );
    }
}
