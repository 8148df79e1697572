use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use kempelen::{
    Analyst, AnalystBuilder, Caching,
    event::{Batch, Event, clear_abandoned},
    input::load_lichess_token,
};
use tokio::sync::Notify;

use crate::{
    error::{Refusal, Result},
    folder::{ENDING, Folder},
    lock,
    open_event::OpenEvent,
};

pub struct Config {
    /// It holds the events, and is made if need be. No request reaches a file outside it.
    pub folder: PathBuf,
    /// Those that the program was started with.
    pub files: Vec<PathBuf>,
    /// With 0, any that is free.
    pub port: u16,
    pub analyst: AnalystBuilder,
    /// Where the downloads lie that an erasure must reach.
    pub caching: Caching,
    /// For each job in the background. With 0 it has every core.
    pub threads: usize,
}

/// All that one run holds.
pub struct App {
    pub folder: Folder,
    /// For views. Jobs have their own, so that no view waits behind one.
    pub analyst: Analyst,
    /// Why the engine that was found is not used.
    pub engine_trouble: Option<String>,
    /// The files that wait to be added, to whichever event.
    pub batch: Mutex<Option<Batch>>,
    /// What the program was started with, for the first page to take up.
    pub arrival: Mutex<Arrival>,
    pub quit: Notify,
    pub caching: Caching,
    jobs: AnalystBuilder,
    events: Mutex<HashMap<String, Arc<OpenEvent>>>,
}

#[derive(Default, serde::Serialize)]
pub struct Arrival {
    event: Option<String>,
    problems: Vec<String>,
}

impl App {
    pub fn start(config: Config) -> kempelen::Result<App> {
        let (mut builder, mut engine_trouble) = (config.analyst, None);
        let analyst = builder.clone().build().or_else(|error| {
            let kempelen::Error::Engine(trouble) = error else { return Err(error) };
            (builder, engine_trouble) = (builder.clone().no_engine(), Some(trouble.to_string()));
            builder.clone().build()
        })?;
        // An engine that is installed during the run must not give jobs other results than views.
        if analyst.analyser().engine.is_none() {
            builder = builder.no_engine();
        }
        let app = App {
            folder: Folder::open(&config.folder)?,
            analyst,
            engine_trouble,
            batch: Mutex::default(),
            arrival: Mutex::default(),
            quit: Notify::new(),
            caching: config.caching,
            jobs: builder.threads(config.threads),
            events: Mutex::default(),
        };
        load_lichess_token();
        clear_abandoned(app.folder.path());
        for path in &config.files {
            if let Err(Refusal(_, why)) = app.receive(path) {
                lock(&app.arrival).problems.push(why);
            }
        }
        // The work that a closed laptop cut short goes on. Any fault shows when the event is opened.
        for (place, listed) in app.folder.events()?.iter().enumerate() {
            let follows =
                || Event::settings_of(&listed.path).is_ok_and(|own| own.followed.is_some());
            if place == 0 || follows() {
                let _ = app.event(&listed.name);
            }
        }
        Ok(app)
    }

    /// Opens it if need be, which starts its analysis and what it follows.
    pub fn event(&self, name: &str) -> Result<Arc<OpenEvent>> {
        let mut events = lock(&self.events);
        let path = self.folder.existing(name).inspect_err(|_| drop(events.remove(name)))?;
        if !events.contains_key(name) {
            events.insert(name.into(), OpenEvent::open(&path, self.jobs.clone())?);
        }
        Ok(events[name].clone())
    }

    /// Returns the name that it got.
    pub fn rename(&self, name: &str, wanted: &str) -> Result<String> {
        let (new, path) = self.folder.vacant(wanted, Some(name))?;
        let renamed = self.while_closed(name, |old| Event::rename(old, &path));
        // What it follows goes on, under whichever name it has now.
        let _ = self.event(if renamed.is_ok() { &new } else { name });
        renamed.map(|()| new)
    }

    /// Returns its folder, if files stay in that.
    pub fn delete(&self, name: &str) -> Result<Option<PathBuf>> {
        self.while_closed(name, |path| Ok(Event::delete(path)?.then(|| Event::folder_of(path))))
    }

    /// Has each event ask its site again at once.
    pub fn follow_afresh(&self) {
        lock(&self.events).values().for_each(|event| lock(&event.state).follows_afresh = true);
    }

    pub fn change_batch(&self, change: impl FnOnce(&mut Batch) -> Result<()>) -> Result<()> {
        let mut slot = lock(&self.batch);
        let mut batch = slot.take().map_or_else(|| Batch::new_in(self.folder.path()), Ok)?;
        let changed = change(&mut batch);
        *slot = Some(batch).filter(|batch| !batch.files().is_empty());
        changed
    }

    fn while_closed<T>(
        &self,
        name: &str,
        work: impl FnOnce(&Path) -> kempelen::Result<T>,
    ) -> Result<T> {
        let mut events = lock(&self.events);
        let path = self.folder.existing(name)?;
        Ok(match events.remove(name) {
            Some(event) => event.close(|| work(&path)),
            None => work(&path),
        }?)
    }

    fn receive(&self, path: &Path) -> Result<()> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = file_name.strip_suffix(ENDING) else {
            return self.change_batch(|batch| Ok(batch.push_path(path)?));
        };
        let own = self.folder.existing(name).ok().and_then(|own| own.canonicalize().ok());
        let is_own = own.is_some() && own == path.canonicalize().ok();
        let name =
            if is_own { name.into() } else { self.folder.import(&file_name, File::open(path)?)? };
        lock(&self.arrival).event = Some(name);
        Ok(())
    }
}
