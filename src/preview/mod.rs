//! Follows the user's saves: [`Watcher`] tells what changed, and [`Server`] shows the result.

mod files;
mod live_tags;
mod server;
mod tabs;
mod watched_paths;
mod watcher;

pub use server::Server;
pub use watcher::Watcher;
