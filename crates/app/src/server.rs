use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{Router, middleware, serve::ListenerExt};
use kempelen::{Error, Result};

use crate::{
    app::{App, Config},
    guard::{self, Entrance},
    routes,
};

pub struct Server {
    listener: TcpListener,
    entrance: Arc<Entrance>,
    app: Arc<App>,
}

impl Server {
    pub fn bind(config: Config) -> Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, config.port))
            .map_err(|cause| Error::Refused(format!("cannot use port {}: {cause}", config.port)))?;
        let entrance = Arc::new(Entrance::new(listener.local_addr()?));
        Ok(Server { listener, entrance, app: Arc::new(App::start(config)?) })
    }

    pub fn entrance(&self) -> Arc<Entrance> {
        self.entrance.clone()
    }

    /// Until the user quits on the page.
    pub fn run(self) -> io::Result<()> {
        let Server { listener, entrance, app } = self;
        let router = routes::all(&entrance.base(), app.clone())
            .layer(middleware::from_fn_with_state(entrance, guard::admit));
        serve(listener, router, async move { app.quit.notified().await })
    }
}

pub(crate) fn serve(
    listener: TcpListener,
    router: Router,
    quit: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, router).with_graceful_shutdown(quit).await
    })
}
