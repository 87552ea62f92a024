//! Steps, and `doctor`.
