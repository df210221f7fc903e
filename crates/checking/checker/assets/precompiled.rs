// Part of the kit's own library, and never called.
//
// rustc compiles a generic function again in each program, unless a library holds that very
// instance. These are the ones that most answers need, and having them here saves a good part of
// the time to compile one. Leaving one out changes nothing else.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, Rng};
use rand_distr::{Distribution, Normal, StandardNormal};

macro_rules! operators {
    ($a:ident, $k:ident: $($sign:tt)*) => {$(
        let _ = (($a $sign $a)?, ($a.clone() $sign $a)?, ($a $sign $a.clone())?);
        let _ = (($a.clone() $sign $a.clone())?, ($a $sign $k)?, ($a.clone() $sign $k)?);
    )*};
}

pub fn tensors(a: &Tensor, k: f64, n: usize, numbers: Vec<f64>) -> Result<Tensor> {
    operators!(a, k: + - * /);
    let _ = (Tensor::cat(&[a.clone()], n)?, Tensor::cat(&[a], n)?, a.t()?);
    let _ = (a.narrow(n, n, n)?, a.reshape((n, n))?, a.unsqueeze(n)?, a.squeeze(n)?);
    let _ = (a.mean(n)?, a.mean_keepdim(n)?, a.sum(n)?, a.sum_keepdim(n)?, a.index_select(a, n)?);
    let _ = (a.dim(n)?, a.dims2()?, a.to_scalar::<f64>()?, a.to_vec1::<f64>()?, a.to_vec2::<f64>()?);
    let _ = Tensor::zeros((n, n), DType::F64, &Device::Cpu)?;
    let _ = Tensor::ones((n, n), DType::F64, &Device::Cpu)?;
    let _ = Tensor::from_slice(&numbers, (n, n), &Device::Cpu)?;
    let variable = Var::zeros((n, n), DType::F64, &Device::Cpu)?;
    a.backward()?.get(&variable).context("")?;
    Ok(Tensor::from_vec(numbers, (n, n), &Device::Cpu)?)
}

pub fn random(k: f64, rng: &mut Rng) -> Result<Tensor> {
    let _: (f64, f64) = (Normal::new(k, k)?.sample(rng), StandardNormal.sample(rng));
    anyhow::bail!("{k}")
}

pub fn figures(text: String, x: &[f64]) -> Result<Figure> {
    let series = Series::line(Role::Note, x, x).label("").label(text.clone());
    let _ = Figure::new(text).x_names(&[""]);
    Ok(Figure::new("").x_label("").y_label("").with(series))
}

macro_rules! collections {
    ($($name:ident: $item:ty),*) => {$(
        pub fn $name(item: Result<$item>, all: Result<Vec<$item>>, n: usize) -> Result<Vec<$item>> {
            let (item, all, mut list) = (item?, all?, Vec::new());
            list.push(item.clone());
            for _ in &all {}
            for _ in all.iter().enumerate() {}
            for _ in all.iter().zip(&list) {}
            let _ = (all.last(), &all[n], &all[n..n], all.len(), all.to_vec(), vec![item; n]);
            for _ in all {}
            Ok(list)
        }
    )*};
}

collections!(
    floats: f64, counts: usize, pairs: (f64, f64), curves: Vec<f64>, columns: Tensor,
    data: Dataset, fits: Polynomial
);

pub fn numbers(x: &[f64], n: usize) -> Result<f64> {
    for _ in 0..=n {}
    let _ = (x.iter().copied().fold(x[n], f64::max), x.iter().copied().fold(x[n], f64::min));
    for _ in x.iter().enumerate().step_by(n) {}
    let _: (Vec<usize>, Vec<f64>) = ((0..n).collect(), x.iter().copied().collect());
    println!("{x:?} {:?} {} {} {n}", x.to_vec(), x[n], &x[n]);
    Ok(x.iter().sum())
}
