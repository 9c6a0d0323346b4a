//! The fingerprint of a frame: XXH3-128 over little-endian values, the same on every target.

use std::fmt::{self, Display};

use serde::{Serialize, ser};
use stillpoint_motion::{Pose, Transform};
use twox_hash::XxHash3_128;

/// Shown as 32 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hash(u128);

impl Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HashError(String);

impl ser::Error for HashError {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

type Fed = Result<(), HashError>;

/// Takes any serialisable state. No byte format would do, as -0 must count as 0 and NaN must fail.
#[derive(Default)]
pub(crate) struct Hasher {
    bytes: Vec<u8>,
    /// Where there is one, bytes are only counted in it.
    weight: Option<usize>,
}

/// What a list or a text costs beside its items: its own three words, and the allocator's two.
const ALLOCATION_BYTES: usize = 40;

impl Hasher {
    /// About how many bytes `value` takes, wherever they lie. It allocates nothing.
    pub(crate) fn weigh(value: &impl Serialize) -> usize {
        let mut scale = Self { bytes: Vec::new(), weight: Some(0) };
        // A value that cannot be written is reported by its frame's hash.
        _ = value.serialize(&mut scale);
        scale.weight.unwrap_or(0)
    }

    pub(crate) fn pose(&mut self, pose: &Pose) -> Fed {
        for (node, Transform { translation, rotation, scale }) in pose.locals().iter().enumerate() {
            (translation, rotation, scale, pose.position(node), pose.morph_weights(node))
                .serialize(&mut *self)?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Hash {
        Hash(XxHash3_128::oneshot(&self.bytes))
    }

    fn feed(&mut self, bytes: &[u8]) -> Fed {
        match &mut self.weight {
            Some(weight) => *weight += bytes.len(),
            None => self.bytes.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn begin(&mut self, tag: u64) -> Result<&mut Self, HashError> {
        self.feed(&tag.to_le_bytes()).map(|()| self)
    }

    fn begin_list(&mut self, length: usize) -> Result<&mut Self, HashError> {
        self.weight = self.weight.map(|weight| weight + ALLOCATION_BYTES);
        self.begin(length as u64)
    }
}

macro_rules! integers {
    ($($method:ident: $integer:ty),*) => {$(
        fn $method(self, value: $integer) -> Fed {
            self.feed(&value.to_le_bytes())
        }
    )*};
}

impl ser::Serializer for &mut Hasher {
    type Ok = ();
    type Error = HashError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);

    fn serialize_f64(self, value: f64) -> Fed {
        if !value.is_finite() && self.weight.is_none() {
            return Err(HashError(format!("the pose or the solver's state holds {value}")));
        }
        // Adding zero turns -0 into 0.
        self.feed(&(value + 0.0).to_le_bytes())
    }

    fn serialize_f32(self, value: f32) -> Fed {
        self.serialize_f64(value.into())
    }

    fn serialize_bool(self, value: bool) -> Fed {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Fed {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> Fed {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Fed {
        self.begin_list(value.len())?.feed(value)
    }

    fn serialize_none(self) -> Fed {
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Fed {
        (true, value).serialize(self)
    }

    fn serialize_unit(self) -> Fed {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Fed {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Fed {
        self.serialize_u64(index.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Fed {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Fed {
        value.serialize(self.begin(index.into())?)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Self, HashError> {
        self.begin_list(length.unwrap_or(0))
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Self, HashError> {
        self.serialize_seq(length)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, HashError> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, HashError> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, HashError> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, HashError> {
        self.begin(index.into())
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, HashError> {
        self.begin(index.into())
    }
}

/// Every kind of compound is its parts in order, without their names.
macro_rules! compounds {
    ($($compound:ident { $($method:ident($($name:ty)?)),* })*) => {$(
        impl ser::$compound for &mut Hasher {
            type Ok = ();
            type Error = HashError;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Fed {
                value.serialize(&mut **self)
            })*

            fn end(self) -> Fed {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(&str) }
    SerializeStructVariant { serialize_field(&str) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(value: impl Serialize) -> Result<Hash, HashError> {
        let mut hasher = Hasher::default();
        value.serialize(&mut hasher).map(|()| hasher.finish())
    }

    #[test]
    fn is_xxh3_128() {
        assert_eq!(hash(()).unwrap().to_string(), "99aa06d3014798d86001c324468d497f");
    }

    #[test]
    fn ignores_the_sign_of_zero_and_nothing_else() {
        assert_eq!(hash(-0.0).unwrap(), hash(0.0).unwrap());
        assert_ne!(hash(1.0).unwrap(), hash(1f64.next_up()).unwrap());
        assert_ne!(hash((Some(1), None::<i32>)).unwrap(), hash((None::<i32>, Some(1))).unwrap());
    }

    #[test]
    fn refuses_nan() {
        assert!(hash([0.0, f64::NAN]).unwrap_err().to_string().contains("NaN"));
    }
}
