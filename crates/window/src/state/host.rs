//! What the desktop or the browser does for the program.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Host {
    /// Whether a file that is dropped on the window arrives.
    pub takes_drops: bool,
    /// Without a dialog from the host, the window shows a chooser of its own.
    pub has_file_dialog: bool,
    /// There is one if the host is a browser, and links then lead to it.
    pub page_address: Option<String>,
    /// A page within another has only the canvas and a small bar, and keeps nothing.
    pub is_embedded: bool,
}

impl Host {
    /// A browser has none: files are given to it one by one, and saved as downloads.
    pub fn has_folders(&self) -> bool {
        self.page_address.is_none()
    }
}
