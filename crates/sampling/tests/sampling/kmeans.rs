use shadowsel_sampling::ndarray::{Array2, array};
use shadowsel_sampling::{KMeans, SamplingError};

use crate::{reference, reference_matrix, table_with_gaps};

#[test]
fn finds_the_clusters_that_scikit_learn_does() {
    let ours = KMeans::new(5).fit(reference_matrix("blobs").view(), 0).unwrap();
    let (labels, centroids): (Vec<usize>, Vec<[f64; 3]>) = (reference("labels"), reference("centroids"));
    assert_eq!(ours.labels().len(), labels.len());
    for (&label, theirs) in ours.labels().iter().zip(labels) {
        let centroids = ours.centroids().row(label as usize).to_vec().into_iter().zip(centroids[theirs]);
        assert!(centroids.map(|(ours, theirs)| (ours - theirs).abs()).sum::<f64>() < 1e-4);
    }
    assert!((ours.inertia() / reference::<f64>("inertia") - 1.0).abs() < 1e-5);
}

#[test]
fn is_as_tight_as_scikit_learn_where_there_are_no_true_clusters() {
    let (data, kmeans) = (reference_matrix("heavy"), KMeans::new(21).standardize(true));
    let mean = (0..50).map(|seed| kmeans.fit(data.view(), seed).unwrap().inertia()).sum::<f64>() / 50.0;
    let ratio = mean / reference::<f64>("mean_inertia");
    assert!((0.95..1.01).contains(&ratio), "{ratio}");
}

#[test]
fn labels_sizes_and_central_rows_agree_with_brute_force() {
    let data = table_with_gaps(203, 5).mapv(|value| value.max(0.0));
    for count in [1, 4, 7] {
        let clusters = KMeans::new(count).fit(data.view(), 3).unwrap();
        let distance = |row: usize, cluster: usize| {
            (data.row(row).mapv(f64::from) - clusters.centroids().row(cluster)).pow2().sum()
        };
        let nearest =
            |row| (0..count).min_by(|&a, &b| distance(row, a).total_cmp(&distance(row, b))).unwrap();
        assert_eq!(clusters.labels(), Vec::from_iter((0..203).map(|row| nearest(row) as u32)));
        for cluster in 0..count {
            let members = Vec::from_iter((0..203).filter(|&row| nearest(row) == cluster));
            let central =
                members.iter().min_by(|&&a, &&b| distance(a, cluster).total_cmp(&distance(b, cluster)));
            assert_eq!(clusters.sizes()[cluster], members.len());
            assert_eq!(clusters.central_rows()[cluster] as usize, *central.unwrap());
        }
    }
}

#[test]
fn no_scale_is_too_large_or_too_small() {
    let data = reference_matrix("blobs");
    let labels = |data: &Array2<f32>, standardize| {
        KMeans::new(5).standardize(standardize).fit(data.view(), 0).unwrap().labels().to_vec()
    };
    let (huge, tiny) = (2f32.powi(100), 2f32.powi(-100));
    assert_eq!(labels(&(&data * huge), false), labels(&data, false));
    assert_eq!(labels(&(&data * tiny), false), labels(&data, false));
    assert_eq!(labels(&(&data * array![huge, 1.0, tiny]), true), labels(&data, true));
}

#[test]
fn a_gap_is_the_mean_and_an_infinity_the_extreme() {
    let column = [0.0, 4.0, 8.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    let data = Array2::from_shape_fn((6, 3), |(row, j)| [column[row], 0.1, f32::NAN][j]);
    let clusters = KMeans::new(usize::from(u16::MAX)).fit(data.view(), 0).unwrap();
    assert_eq!((clusters.labels(), clusters.inertia()), (&[0, 1, 2, 1, 2, 0][..], 0.0));
    assert_eq!(KMeans::new(3).fit(Array2::ones((9, 2)).view(), 0).unwrap().sizes(), [9]);
    assert_eq!(KMeans::new(0).fit(data.view(), 0), Err(SamplingError::Count { what: "clusters", given: 0 }));
}
