//! Dates as numbers of days.

use kempelen_games::Date;

/// The first and the last day that a date can stand for, taking all months to be equally long.
pub(crate) fn bounds(Date { year, month, day }: Date) -> [f64; 2] {
    [(1, 1), (12, 30)].map(|(any_month, any_day)| {
        let months = f64::from(year) * 12.0 + f64::from(month.unwrap_or(any_month));
        months * 30.44 + f64::from(month.and(day).unwrap_or(any_day))
    })
}

pub(crate) fn day(date: Date) -> f64 {
    let [first, last] = bounds(date);
    first.midpoint(last)
}
