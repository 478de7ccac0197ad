# An S3 server.
micromamba create -q -y -p "$PWD/conda" -c conda-forge seaweedfs=4.18
