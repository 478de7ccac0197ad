micromamba create -q -y -p "$PWD/conda" -c conda-forge actionlint
