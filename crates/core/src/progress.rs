/// Hears how long work is going. `()` ignores it all.
pub trait Progress: Sync {
    /// A task of `steps` steps starts.
    fn begin(&self, _task: &str, _steps: u64) {}

    /// More steps are done.
    fn advance(&self, _steps: u64) {}

    /// Something worth telling happened on the way.
    fn note(&self, _text: &str) {}
}

impl Progress for () {}
