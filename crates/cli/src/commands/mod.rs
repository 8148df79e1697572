//! One module for each command.

pub mod app;
pub mod calibrate;
pub mod case;
pub mod casebook;
pub mod coach;
pub mod compare;
pub mod evidence;
pub mod features;
pub mod fetch;
pub mod games;
pub mod lab;
pub mod policy;
pub mod predict;
pub mod rate;
pub mod screen;
pub mod serve;
pub mod uci;
