//! Follows the user's saves: [`Watcher`] tells what has changed, and [`Server`] shows the result.
//!
//! After a save, the server gets a new snapshot of the site and tells each open tab. The tab fetches
//! its page again, which is rendered only then, and `templates/js/live.js` patches it in place.

mod files;
mod live_tags;
mod origin;
mod server;
mod snapshot;
mod tabs;
mod watcher;

pub use server::Server;
pub use watcher::Watcher;
