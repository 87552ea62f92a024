//! Stages and packs the built docs for a release.
