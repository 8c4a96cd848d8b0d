"""Open files and text tables: cases for agreement.py. functions/test_files.py has paths and failures."""

from agreement import cases

test_files = cases("""
    import io; x = io.BytesIO(); np.save(x, t.T), np.save(x, v[0]), x.seek(0), np.load(x), np.load(x)
    import io; x = io.BytesIO(); np.savez(x, m, z=z, none=e); x.seek(0); list(np.load(x).items())
    import io; x = io.BytesIO(); np.savez_compressed(x, u, [1, 2]); x.seek(0); list(np.load(x).values())
    import io; x = io.StringIO(); np.savetxt(x, j, "%d", ",", header="a"), np.savetxt(x, z), x.getvalue()
    import io; np.savetxt(io.StringIO(), t)
    import io, pickle; x = io.BytesIO(); m.dump(x), x.seek(0), np.load(x, allow_pickle=True), pickle.loads(z.dumps())
    import tempfile; x = tempfile.NamedTemporaryFile(); j.dump(x.name), np.load(x.name, None, True), x.close()
    np.loadtxt(["# x y", "1 2", "3 4"]), np.loadtxt(["1,2", "3,4"], int, delimiter=",", usecols=1), np.loadtxt(["5"])
    np.loadtxt(["1 2", "3 4"], "i2, f4", unpack=True), np.genfromtxt(["a,b", "1,", "3,4"], delimiter=",", skip_header=1)
    np.loadtxt(["1,5"])
    import tempfile; x = tempfile.TemporaryFile(); m.T.tofile(x), x.seek(0), np.fromfile(x, offset=8), x.close()
    np.printoptions()(lambda: (np.set_printoptions(precision=2), np.get_printoptions(), str(m)))(), bool(m.device)
""")
