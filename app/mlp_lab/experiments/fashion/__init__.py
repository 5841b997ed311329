"""Chapter 7: classifying the images of Fashion-MNIST."""
