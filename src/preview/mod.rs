//! Follows the user's saves: [`Watcher`] tells what changed, and [`Server`] shows the result.

mod files;
mod interest;
mod live_tags;
mod server;
mod tabs;
mod watcher;

pub use server::Server;
pub use watcher::Watcher;
