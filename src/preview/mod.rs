//! Follows the user's saves: [`Watcher`] tells what changed, and [`Server`] shows the result.

mod interest;
mod server;
mod watcher;

pub use server::Server;
pub use watcher::Watcher;
