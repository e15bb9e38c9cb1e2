return "beside the scene"
