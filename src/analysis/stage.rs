use std::sync::Arc;

/// One step of an analysis, which is worked out again only when its key changes.
#[derive(Debug)]
pub(super) struct Stage<K, V>(Option<(K, Arc<V>)>);

impl<K, V> Default for Stage<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Stage<K, V> {
    pub fn try_get<E>(&mut self, key: K, work: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        // Taken out first, so that the stale value is freed before the new one is built.
        let value = match self.0.take().filter(|(known, _)| *known == key) {
            Some((_, value)) => value,
            None => Arc::new(work()?),
        };
        self.0 = Some((key, value.clone()));
        Ok(value)
    }

    pub fn get(&mut self, key: K, work: impl FnOnce() -> V) -> Arc<V> {
        let Ok(value) = self.try_get(key, || Ok::<V, std::convert::Infallible>(work()));
        value
    }
}
