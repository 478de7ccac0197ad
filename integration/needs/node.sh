npm install --silent --no-audit --no-fund --ignore-scripts --prefix . hive-driver@1.0.0
