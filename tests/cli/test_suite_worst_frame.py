def test_the_pictures_named_are_those_of_the_worst_frame(work):
    def write_job(color):
        code = "uniform float u_time; void main() { gl_FragColor = vec4(%s); }" % color
        work.write("jobs/a.json", {"size": [8, 8], "time": [2, 6, 4],
                                   "layers": [{"type": "shader", "fragment": {"code": code}}]})
    write_job("0.0")
    work.run("test", "--update")
    write_job("gl_FragCoord.x < u_time")
    report = work.run("test", status=1).out
    assert "the worst is frame 1: 48 pixels" in report and "a/0001.actual.png" in report
