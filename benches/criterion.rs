//! Benchmarks of the fit, the SHAP kernel, the metrics, the samplers, CSV reading and a whole run.

use std::io::Cursor;
use std::sync::Arc;

use criterion::{Criterion, Throughput};
use shadowsel::forest::{Bins, Boosting, Codes, Design, Forest, Learner, Model, Target, Training};
use shadowsel::importance::{Gain, MeanAbsShap, Metric, OobShap, Permutation, ScoredRows, SplitCount};
use shadowsel::ndarray::Array2;
use shadowsel::sampling::{IsolationSampler, KMeansSampler, RowSampler, UniformSampler};
use shadowsel::{Column, Selector};
use shadowsel_bench_suite::{Synthetic, madelon, signal};
use shadowsel_table::{Reader, Source};
use shadowsel_treeshap::{Explainer, SimdLevel};

const ROWS: usize = 2000;
const SAMPLE_ROWS: usize = 200;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let table = madelon(ROWS, 0);
    let x = Array2::from_shape_fn((ROWS, table.columns.len()), |(row, column)| table.columns[column][row]);
    let y = Target::classes(table.target.clone().into_labels().codes().to_vec()).unwrap();
    fit(&mut criterion, &x, &y);
    shap(&mut criterion, &x, &y);
    metrics(&mut criterion, &table, &y);
    samplers(&mut criterion, &x);
    read_csv(&mut criterion, &table);
    whole_run(&mut criterion, &table);
    criterion.final_summary();
}

fn fit(criterion: &mut Criterion, x: &Array2<f32>, y: &Target) {
    let learners: [(&str, &dyn Learner); 4] = [
        ("tree", &Forest::single_tree()),
        ("forest", &Forest::random()),
        ("extra-trees", &Forest::extra_trees()),
        ("boosting", &Boosting::default()),
    ];
    let mut group = criterion.benchmark_group("fit");
    for (name, learner) in learners {
        group
            .bench_function(name, |bench| bench.iter(|| Model::builder().fit(learner, x.view(), y).unwrap()));
    }
}

fn shap(criterion: &mut Criterion, x: &Array2<f32>, y: &Target) {
    let model = Model::builder().fit(&Forest::random(), x.view(), y).unwrap();
    let (ensemble, cells) = (model.ensemble(), x.as_slice().unwrap());
    let leaves: usize = ensemble.trees().iter().map(|tree| tree.leaves()).sum();
    criterion.bench_function("shap-setup", |bench| bench.iter(|| Explainer::<f32>::new(ensemble)));

    let mut group = criterion.benchmark_group("shap");
    group.throughput(Throughput::Elements((ROWS * leaves) as u64));
    // Narrower levels have no fused multiply-add, and take minutes.
    for level in
        SimdLevel::available().into_iter().filter(|level| !["portable", "sse4.2"].contains(&level.name()))
    {
        let single = Explainer::<f32>::new(ensemble).with_simd(level);
        let double = Explainer::<f64>::new(ensemble).with_simd(level);
        let name = level.name();
        group
            .bench_function(format!("f32/{name}"), |bench| bench.iter(|| single.shap_values(cells).unwrap()));
        group
            .bench_function(format!("f64/{name}"), |bench| bench.iter(|| double.shap_values(cells).unwrap()));
    }
}

fn metrics(criterion: &mut Criterion, table: &Synthetic, y: &Target) {
    let encode = |values: &Vec<f32>| {
        Bins::fit_encode(&Column::Numbers(values.iter().copied().map(f64::from).collect())).1
    };
    let codes: Vec<Codes> = table.columns.iter().map(encode).collect();
    let columns: Vec<&Codes> = codes.iter().collect();
    let (data, design) = (Training::new(&columns, y, None).unwrap(), Design::new(ROWS).unwrap());
    let fitted = Forest::random().fit(&data, &design, 0).unwrap();
    let rows = ScoredRows::all(data, &design).unwrap();
    let metrics: [(&str, &dyn Metric); 5] = [
        ("gain", &Gain),
        ("split-count", &SplitCount),
        ("permutation", &Permutation::default()),
        ("shap", &MeanAbsShap),
        ("oob-shap", &OobShap),
    ];
    let mut group = criterion.benchmark_group("metric");
    for (name, metric) in metrics {
        group.bench_function(name, |bench| bench.iter(|| metric.importance(&fitted, &rows, 0).unwrap()));
    }
}

/// Each sampler is prepared and then draws once.
fn samplers(criterion: &mut Criterion, x: &Array2<f32>) {
    let x = x.view();
    let samplers: [(&str, &dyn Fn() -> _); 4] = [
        ("uniform", &|| UniformSampler::new(ROWS, SAMPLE_ROWS).unwrap().sample(0)),
        ("isolation", &|| IsolationSampler::uniform(x, 0).unwrap().sample(0)),
        ("isolation-weighted", &|| IsolationSampler::weighted(x, 0).unwrap().sample(0)),
        ("kmeans", &|| KMeansSampler::new(x, SAMPLE_ROWS, 0).unwrap().sample(0)),
    ];
    let mut group = criterion.benchmark_group("sampler");
    for (name, sample) in samplers {
        group.bench_function(name, |bench| bench.iter(sample));
    }
}

fn read_csv(criterion: &mut Criterion, table: &Synthetic) {
    let mut text = Vec::new();
    table.write_csv(&mut text).unwrap();
    let text: Arc<[u8]> = text.into();
    let read = || {
        let table =
            Reader::new(Source::stream("table.csv", Cursor::new(text.clone())).unwrap()).read().unwrap();
        (0..table.names().len()).map(|column| table.take(column)).collect::<Vec<_>>()
    };
    let mut group = criterion.benchmark_group("read");
    group.throughput(Throughput::Bytes(text.len() as u64)).bench_function("csv", |bench| bench.iter(read));
}

fn whole_run(criterion: &mut Criterion, madelon: &Synthetic) {
    let mut group = criterion.benchmark_group("select");
    group.sample_size(10);
    for (name, table) in [("signal", &signal(1000, 50, 0)), ("madelon", madelon)] {
        let select = || Selector::new().select(&table.data().build().unwrap()).unwrap();
        group.bench_function(name, |bench| bench.iter(select));
    }
}
