"""The models and experiments of Han, Ning and Peng (2019), on the pipeline's components."""
