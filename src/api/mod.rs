//! The API reference: Doxygen's XML, lowered into ordinary documents.
