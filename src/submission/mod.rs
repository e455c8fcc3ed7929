//! A folder or a platform's zip, as students and their files.
