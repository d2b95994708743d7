from playwright.sync_api import expect


def test_upload(lab):
    with lab.run("fca.explore()") as notebook:
        with notebook.page.expect_file_chooser() as chooser:
            notebook.page.get_by_text("Open your file").click()
        content = b"name,flies,swims\nduck,yes,yes\nhen,yes,no\ncat,no,no\n"
        chooser.value.set_files({"name": "pets.csv", "mimeType": "text/csv", "buffer": content})
        expect(notebook.page.locator(".fca-canvas .fca-concept")).to_have_count(3)
