use serde::{Serialize, Serializer};

#[derive(Debug, Serialize)]
pub struct PerLayer<T: Serialize> {
    pub source: ByName<T>,
    pub ghost: ByName<T>,
    pub solved: ByName<T>,
}

/// A JSON object that keeps its order.
#[derive(Debug)]
pub struct ByName<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(joint, value)| (joint, value)))
    }
}

impl<T> ByName<T> {
    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}
