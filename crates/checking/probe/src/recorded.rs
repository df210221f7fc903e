//! Turns arguments and results into plain data.

use candle_core::{DType, Tensor, Var};
use figure::{Figure, Series};
use polyreg::{Dataset, Descent, Diagnosis, Interval, Polynomial, Rng, Scaler, Surface};
use rand::Rng as _;
use rand_distr::StandardNormal;
use record::Value;

/// Named parts of a result: `fields! { "weights" => weights, "losses" => losses }`.
#[macro_export]
macro_rules! fields {
    ($($name:literal => $value:expr),* $(,)?) => {
        record::Value::Fields(vec![$(($name.into(), $crate::Recorded::record(&$value))),*])
    };
}

/// Something that a step can be given, or can return.
pub trait Recorded {
    fn record(&self) -> Value;

    /// A list of these. Numbers override it, to be recorded as one array.
    fn record_all(items: &[Self]) -> Value
    where
        Self: Sized,
    {
        Value::List(items.iter().map(Self::record).collect())
    }
}

fn plain_numbers(shape: Vec<usize>, values: Vec<f64>) -> Value {
    Value::Numbers {
        dtype: None,
        shape,
        values,
    }
}

impl Recorded for f64 {
    fn record(&self) -> Value {
        plain_numbers(vec![], vec![*self])
    }

    fn record_all(items: &[Self]) -> Value {
        plain_numbers(vec![items.len()], items.to_vec())
    }
}

impl Recorded for usize {
    fn record(&self) -> Value {
        Value::Exact(self.to_string())
    }

    fn record_all(items: &[Self]) -> Value {
        Value::Indices(items.to_vec())
    }
}

impl Recorded for Tensor {
    fn record(&self) -> Value {
        let doubles = self.to_dtype(DType::F64).map_err(Into::into);
        match doubles.and_then(|doubles| polyreg::values(&doubles)) {
            Ok(values) => Value::Numbers {
                dtype: Some(self.dtype().as_str().into()),
                shape: self.dims().to_vec(),
                values,
            },
            Err(_) => Value::Exact(format!("an unreadable {:?} tensor", self.dtype())),
        }
    }
}

macro_rules! recorded_as {
    ($($type:ty: |$this:pat_param| $value:expr;)*) => {$(
        impl Recorded for $type {
            fn record(&self) -> Value {
                let $this = self;
                $value
            }
        }
    )*};
}

recorded_as! {
    Value: |value| value.clone();
    (): |_| Value::Nothing;
    bool: |flag| Value::Exact(flag.to_string());
    i32: |count| Value::Exact(count.to_string());
    Var: |variable| variable.as_tensor().record();
    Descent: |run| fields! { "weights" => run.weights, "losses" => run.losses };
    Series: |series| fields! { "x" => series.x, "y" => series.y };
    u64: |seed| Value::Exact(seed.to_string());
    str: |text| Value::Exact(format!("{text:?}"));
    String: |text| text.as_str().record();
    Diagnosis: |diagnosis| Value::Exact(format!("{diagnosis:?}"));
    Rng: |rng| Value::Generator(rng.clone().sample_iter(StandardNormal).take(150).collect());
    Figure: |figure| Value::Figure(Box::new(figure.clone()));
    Dataset: |data| fields! { "x" => data.x, "y" => data.y };
    Interval: |interval| fields! { "low" => interval.low, "high" => interval.high };
    Polynomial: |fit| fields! { "degree" => fit.degree() };
    Scaler: |scaler| fields! { "mean" => scaler.mean, "scale" => scaler.scale };
    Surface: |surface| fields! { "terms" => surface.terms, "weights" => surface.weights };
}

impl<T: Recorded + ?Sized> Recorded for &T {
    fn record(&self) -> Value {
        T::record(self)
    }
}

impl<T: Recorded + ?Sized> Recorded for &mut T {
    fn record(&self) -> Value {
        T::record(self)
    }
}

impl<T: Recorded> Recorded for Option<T> {
    fn record(&self) -> Value {
        self.as_ref().map_or(Value::Nothing, T::record)
    }
}

impl<T: Recorded> Recorded for [T] {
    fn record(&self) -> Value {
        T::record_all(self)
    }
}

impl<T: Recorded, const N: usize> Recorded for [T; N] {
    fn record(&self) -> Value {
        T::record_all(self)
    }
}

impl<T: Recorded> Recorded for Vec<T> {
    fn record(&self) -> Value {
        T::record_all(self)
    }
}

impl<A: Recorded, B: Recorded> Recorded for (A, B) {
    fn record(&self) -> Value {
        fields! { "0" => self.0, "1" => self.1 }
    }
}
