//! Checks the links that leave the site.
