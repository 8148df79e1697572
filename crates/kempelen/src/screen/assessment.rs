//! All that follows from the likelihoods of a player's games, and needs no move of them.

use kempelen_games::Date;

use super::{
    calibration::{ScreenCalibration, Unmeasured},
    findings::{Findings, Level, Reference},
    follow_up::{Explanations, FollowUp},
    likelihood::GameLikelihood,
    sequential::{HORIZON, Reason},
    tail::Composition,
};
use crate::{
    analysis::GameAnalyser,
    calendar::bounds,
    case::{Case, CaseProgress, Status},
    curve::Strength,
};

pub(crate) struct Assessment<'a> {
    pub(super) reference: Reference<'a>,
    pub findings: Findings,
    pub reasons: Vec<Reason>,
    pub(super) explanations: Explanations,
    /// The places of the games that add most, each with the score and the p-value without it.
    pub(super) key_games: Vec<(usize, f32, f32)>,
    /// Why there can be no level.
    pub(super) unmeasured: Option<Unmeasured>,
    has_engine: bool,
}

impl<'a> Assessment<'a> {
    /// Of games in time order. Whoever calls it may know why they are `unmeasured`.
    pub fn of(
        games: &[&GameLikelihood],
        stated: Option<Strength>,
        (calibration, analyser): (&'a ScreenCalibration, &GameAnalyser),
        (site_excess, unmeasured): (f64, Option<Unmeasured>),
    ) -> Assessment<'a> {
        let excess = calibration.excess(analyser);
        let reference = Reference {
            calibration,
            stated,
            excess: excess.as_ref().unwrap_or(&0.0) + site_excess,
        };
        let uncovered = || calibration.covers(games.iter().copied(), stated).err();
        let unmeasured = excess.err().or(unmeasured).or_else(uncovered);

        let (test, peers) =
            (calibration.allowances.test(games.iter().copied()), reference.of(games));
        let mut findings = reference.findings(games, test.score());
        let key_games =
            findings.score.map(|_| reference.key_games(games, test.score())).unwrap_or_default();
        unmeasured.iter().for_each(|reason| findings.withhold(reason));
        let reasons = match findings.level.is_flagged() {
            true => test.reasons(|score| peers.p_value(score) < Level::WATCH),
            false => Vec::new(),
        };
        findings.by_rating_alone &= reasons.contains(&Reason::Engine);
        let (explanations, has_engine) = (test.explanations(), analyser.engine.is_some());
        Assessment { reference, findings, reasons, explanations, key_games, unmeasured, has_engine }
    }

    /// How a case stands after some games in time order, each with its number and date.
    pub fn follow(
        &self,
        case: &Case,
        games: &[(usize, Option<Date>, &GameLikelihood)],
    ) -> CaseProgress {
        let (reference, allowances) = (self.reference, self.reference.calibration.allowances);
        let after = |known| {
            let later = games.iter().filter(move |own| case.is_later((own.0, own.1), known));
            later.map(|&(number, _, game)| (number, game))
        };
        // A weaker screen than the finding's would too readily see nothing.
        let is_as_strong = self.has_engine || case.finding.engine.is_none();
        let follow_up = (is_as_strong && self.findings.level >= Level::Ordinary).then(|| {
            let event = Composition::of(games.iter().map(|own| own.2)).extended(HORIZON);
            let own = FollowUp::of(
                (&case.plan.explanations, reference.of_composition(&event).watch()),
                allowances.start(),
                after(&case.known[0]),
            );
            let opened = case.opened().parse().map_or(f64::MIN, |day| bounds(day)[0]);
            let early = games.iter().filter(|(number, date, _)| {
                own.games.contains(number) && date.is_some_and(|own| bounds(own)[1] < opened)
            });
            FollowUp { before_opening: early.count(), ..own }
        });
        let is_settled = case.status == Status::Cleared && {
            let later = Vec::from_iter(after(&case.known[1]).map(|(_, game)| game));
            !reference
                .findings(&later, allowances.test(later.iter().copied()).score())
                .level
                .is_flagged()
        };
        let (status, under_appeal) = (case.status, case.under_appeal);
        CaseProgress { status, under_appeal, opened: case.opened().into(), is_settled, follow_up }
    }
}
