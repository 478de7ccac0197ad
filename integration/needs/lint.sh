micromamba create -q -y -p "$PWD/conda" -c conda-forge golangci-lint=2.12.2
ln -s ../conda/bin/golangci-lint bin/
