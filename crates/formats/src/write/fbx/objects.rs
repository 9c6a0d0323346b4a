//! An FBX's objects as they are written, and the connections between them.

use super::records::{Records, Value::*};

/// The scene itself, which the top nodes hang from.
pub(super) const SCENE: i64 = 0;

pub(super) struct Objects {
    pub(super) file: Records,
    last_id: i64,
    /// Each is a child, its parent, and the parent's property that it drives, if any.
    connections: Vec<(i64, i64, &'static str)>,
}

impl Objects {
    /// `file` must have come to where its objects go.
    pub(super) fn new(mut file: Records) -> Self {
        file.open("Objects", &[]);
        Self { file, last_id: 1_000_000, connections: Vec::new() }
    }

    /// Opens an object's record, and gives its id.
    pub(super) fn open(&mut self, [record, class, kind]: [&str; 3], name: &str) -> i64 {
        self.last_id += 1;
        let name = format!("{name}\0\x01{class}");
        self.file.open(record, &[Long(self.last_id), Text(&name), Text(kind)]);
        self.last_id
    }

    /// Closes it, as a child of `parent`.
    pub(super) fn close_under(&mut self, parent: i64, property: &'static str) {
        self.file.close();
        self.connect(self.last_id, parent, property);
    }

    pub(super) fn connect(&mut self, child: i64, parent: i64, property: &'static str) {
        self.connections.push((child, parent, property));
    }

    pub(super) fn finish(self) -> Records {
        let mut file = self.file;
        file.close();
        file.open("Connections", &[]);
        for (child, parent, property) in self.connections {
            match property {
                "" => file.leaf("C", &[Text("OO"), Long(child), Long(parent)]),
                _ => file.leaf("C", &[Text("OP"), Long(child), Long(parent), Text(property)]),
            }
        }
        file.close();
        file
    }
}
