//! A call's keywords as the library's values. They are spelled as the command's options are.

use std::{collections::BTreeSet, fmt::Display, ops::RangeInclusive, path::PathBuf, str::FromStr};

use kempelen::{
    Caching, Chosen, Effort, Filter, Input, Job, Options, RatingFile, Scope, report::Documents,
    store::Share,
};
use kempelen_games::ListOptions;
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyBool, PyDict, PyString},
};

pub const RATINGS: RangeInclusive<u16> = 100..=3500;
const USUAL_TRIAGE: f32 = 0.1;

/// Each job takes those that it knows, and any that are then left are wrong. `None` stands for the
/// default.
pub struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> FromPyObject<'_, 'py> for Keywords<'py> {
    type Error = PyErr;

    fn extract(options: Borrowed<'_, 'py, PyAny>) -> PyResult<Keywords<'py>> {
        Ok(Keywords(options.cast::<PyDict>()?.copy()?))
    }
}

impl<'py> Keywords<'py> {
    /// How many threads the call may use, which is the last thing to take.
    pub fn finish(&self) -> PyResult<usize> {
        let threads = self.within("threads", 1..=512)?.unwrap_or(0);
        match self.0.keys().iter().next() {
            Some(name) => Err(wrong(&name.to_string(), "this function has no such option")),
            None => Ok(threads),
        }
    }

    pub fn take(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let value = self.0.call_method1("pop", (name, None::<bool>))?;
        Ok((!value.is_none()).then_some(value))
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        let flag = |value: Bound<PyAny>| value.extract().map_err(|_| wrong(name, "it is no bool"));
        self.take(name)?.map_or(Ok(false), flag)
    }

    pub fn one<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.take(name)?.map(|value| parse(name, &value)).transpose()
    }

    pub fn within<T>(&self, name: &str, range: RangeInclusive<T>) -> PyResult<Option<T>>
    where
        T: FromStr<Err: Display> + PartialOrd + Display,
    {
        self.one(name)?.map(|value| within(name, value, range)).transpose()
    }

    /// From one value or several.
    pub fn many<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Vec<T>> {
        self.items(name)?.iter().map(|value| parse(name, value)).collect()
    }

    pub fn path(&self, name: &str) -> PyResult<Option<PathBuf>> {
        self.take(name)?.map(|value| path(name, &value)).transpose()
    }

    pub fn paths(&self, name: &str) -> PyResult<Vec<PathBuf>> {
        self.items(name)?.iter().map(|value| path(name, value)).collect()
    }

    /// A path, or whether to use the usual thing.
    pub fn path_or_flag(&self, name: &str) -> PyResult<Result<PathBuf, bool>> {
        match self.take(name)? {
            Some(value) if value.is_instance_of::<PyBool>() => value.extract().map(Err),
            Some(value) => path(name, &value).map(Ok),
            None => Ok(Err(true)),
        }
    }

    pub fn caching(&self) -> PyResult<Caching> {
        Ok(match self.path_or_flag("cache")? {
            Ok(folder) => Caching::Folder(std::path::absolute(folder)?),
            Err(true) => Caching::Usual,
            Err(false) => Caching::Off,
        })
    }

    pub fn scope(&self) -> PyResult<Scope> {
        Ok(Scope::players(self.selection("player")?))
    }

    pub fn options(&self) -> PyResult<Options> {
        Ok(Options { scope: self.scope()?, ..Options::default() })
    }

    /// Sets how the games are read.
    pub fn reading(&self, input: Input) -> PyResult<Input> {
        let input = input.pool(self.one("pool")?).speed(self.one("speed")?);
        Ok(input.encoding(self.one("encoding")?.unwrap_or_default()))
    }

    pub fn filter(&self) -> PyResult<Filter> {
        let lists = self.selection("speeds")?;
        let speeds = lists.iter().flat_map(|list| list.split(',')).map(str::parse);
        Ok(Filter {
            since: self.one("since")?,
            until: self.one("until")?,
            speeds: speeds.collect::<Result<_, _>>().map_err(|cause| wrong("speeds", cause))?,
            max: self.within("max", 1..=usize::MAX)?,
        })
    }

    /// The same as [`Keywords::reading`], with what is known of the games beside their tags.
    pub fn records(&self, input: Input) -> PyResult<Input> {
        let of_games = self.0.get_item("encoding")?.filter(|value| !value.is_none());
        let of_games = of_games.map(|value| parse("encoding", &value)).transpose()?;
        let encoding = self.one("ratings_encoding")?.or(of_games).unwrap_or_default();
        let options = ListOptions { encoding, columns: self.many("ratings_column")? };
        let list = self.path("ratings")?.map(|path| RatingFile { path, options });
        let input = self.reading(input)?.filter(self.filter()?, &[]);
        let input = list.into_iter().fold(input, Input::ratings);
        Ok(self.one::<String>("event")?.into_iter().fold(input, Input::event))
    }

    pub fn job(&self, input: Input) -> PyResult<Job> {
        let mut job = Job::new(self.records(input)?);
        (job.casebook, job.options) = (self.path("casebook")?, self.options()?);
        job.options.scope.current = self.flag("current")?;
        job.options.anonymise = self.flag("anonymise")? | self.flag("anonymize")?;
        job.documents = Documents {
            report: self.path("report")?,
            case_file: self.path("case_file")?,
            annotated: self.path("annotate")?,
            name_key: self.path("name_key")?,
            ..Documents::default()
        };
        Ok(job)
    }

    /// Sets a screen's own options, other than its books. Returns whether they ask for an engine.
    pub fn screen(&self, options: &mut Options) -> PyResult<bool> {
        let effort =
            self.choice("effort", [Effort::Quick, Effort::Standard, Effort::Deep], |own| {
                own.to_string()
            })?;
        let chosen = [Chosen::All, Chosen::AfterComplaint, Chosen::Picked];
        options.chosen = self.choice("chosen", chosen, |own| own.name().into())?;
        options.screen.effort = effort.unwrap_or_default();
        options.screen.from_move = self.one("from_move")?.unwrap_or(1);
        options.screen.history = self.flag("history")?;
        options.screen.triage = match self.take("triage")? {
            Some(flag) if flag.is_instance_of::<PyBool>() => {
                flag.is_truthy()?.then_some(USUAL_TRIAGE)
            }
            Some(limit) => Some(within("triage", parse("triage", &limit)?, 0.01..=1.0)?),
            None => None,
        };
        Ok(effort.map_or(options.screen.triage.is_some(), |effort| effort != Effort::Quick))
    }

    pub fn share(&self) -> PyResult<Share> {
        let sides = BTreeSet::from_iter(self.many("sides")?);
        Ok(match self.take("share")? {
            Some(share) => share.extract().map(|(place, of)| Share::Even { place, of })?,
            None => Share::Sides(sides),
        })
    }

    fn choice<T>(&self, name: &str, all: [T; 3], word: fn(&T) -> String) -> PyResult<Option<T>> {
        let Some(wanted) = self.one::<String>(name)? else { return Ok(None) };
        let [a, b, c] = all.each_ref().map(word);
        let found = all.into_iter().find(|own| word(own).eq_ignore_ascii_case(&wanted));
        found.map(Some).ok_or_else(|| wrong(name, format!("{wanted:?} is not {a}, {b} or {c}")))
    }

    /// To the library an empty list selects everything, which a program hardly means by it.
    fn selection(&self, name: &str) -> PyResult<Vec<String>> {
        let is_given = self.0.get_item(name)?.is_some_and(|value| !value.is_none());
        let values = self.many(name)?;
        if is_given && values.is_empty() {
            return Err(wrong(name, "the list is empty; leave it out to select all"));
        }
        Ok(values)
    }

    fn items(&self, name: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let Some(value) = self.take(name)? else { return Ok(Vec::new()) };
        match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => items.collect(),
            _ => Ok(vec![value]),
        }
    }
}

/// By way of its text, so that a date, a year or a FIDE ID may have its natural type.
pub fn parse<T: FromStr<Err: Display>>(name: &str, value: &Bound<PyAny>) -> PyResult<T> {
    value.str()?.to_cow()?.parse().map_err(|cause| wrong(name, cause))
}

pub fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> PyResult<T> {
    let why = || format!("{value} does not lie between {} and {}", range.start(), range.end());
    if range.contains(&value) { Ok(value) } else { Err(wrong(name, why())) }
}

pub fn wrong(name: &str, cause: impl Display) -> PyErr {
    PyValueError::new_err(format!("{name}: {cause}"))
}

fn path(name: &str, value: &Bound<PyAny>) -> PyResult<PathBuf> {
    value.extract().map_err(|_| wrong(name, "it is not a path"))
}
