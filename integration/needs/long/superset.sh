# uv, because pip takes minutes over Superset's 150 packages.
# Superset does not start with a newer flask-caching, and forgets to ask for cachetools.
bin/uv pip install -q --python bin/python apache-superset==6.1.0 pyhive==0.7.0 thrift==0.25.0 thrift-sasl==0.4.3 flask-caching==2.3.1 cachetools==6.2.1
